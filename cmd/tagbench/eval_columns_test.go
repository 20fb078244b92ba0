package main

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

const (
	goldRows = "The\tDT\nkettle\tNN\nwhistles\tVBZ\nmill\tNN\n"
	// goldAndPredictedRows has 3 of 4 predictions correct.
	goldAndPredictedRows = "The\tDT\tDT\nkettle\tNN\tVBZ\nwhistles\tVBZ\tVBZ\nmill\tNN\tNN\n"
	threeOfFour          = `{"correct":3,"tokens":4}`
)

func TestPredictedColumnIsRecognisedByHeader(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "gold.tsv", goldRows)
	for _, header := range []string{
		"word,tag,predicted", "token,gold,pred", "Word,POS,PPOS", "word,xpos,pred_xpos",
		"form,POS (gold),POS (predicted)",
		"word,true_tag,predictedTag", "word,label,prediction", "word,y_true,y_pred", "word,pos,system", "word,gold,tag",
	} {
		for name, separator := range map[string]string{"both.tsv": "\t", "both.csv": ","} {
			t.Run(name+" "+header, func(t *testing.T) {
				writeFile(t, name,
					strings.NewReplacer(",", separator, "\t", separator).Replace(header+"\n"+goldAndPredictedRows))
				expectJSONFields(t, "eval --json --predicted "+name+" gold.tsv", threeOfFour)
				expectJSONFields(t, "eval --json --predicted "+name+" "+name, threeOfFour)
			})
		}
	}
}

func TestPredictedAndAddedColumnsAreAmbiguous(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "both.tsv", "word\tgold\tpred\ttag\ndogs\tNN\tNN\tNN\nbark\tVB\tVB\tNN\n")
	expectCommand(t, "eval --predicted both.tsv both.tsv", exitFailure, "columns 3 (pred), 4 (tag)")
	expectJSONFields(t, "eval --json --predicted both.tsv --predicted-column tag both.tsv", `{"correct":1}`)
}

func TestPredictedUPOSAndFeatsColumns(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "both.tsv", "word\tupos\tfeats\tupos_pred\tfeats_pred\n"+
		"dogs\tNOUN\tNumber=Plur\tNOUN\tNumber=Sing\nbark\tVERB\t_\tNOUN\t_\nnow\tADV\t_\tADV\t_\n")
	expectJSONFields(t, "eval --json --predicted both.tsv both.tsv", `{"layer":"upos+feats","correct":1}`)
	expectJSONFields(t, "eval --json --tags upos --predicted both.tsv both.tsv", `{"layer":"upos","correct":2}`)
	writeFile(t, "perfect.tsv",
		"word\tupos\tfeats\tupos_pred\tfeats_pred\ndogs\tNOUN\tNumber=Plur\tNOUN\tNumber=Plur\n")
	expectJSONFields(t, "eval --json --predicted perfect.tsv perfect.tsv", `{"layer":"upos+feats","accuracy":100}`)
}

func TestPredictedColumnInWorkbook(t *testing.T) {
	t.Chdir(t.TempDir())
	book := excelize.NewFile()
	defer book.Close()
	for cell, row := range map[string][]string{"A1": {"word", "predicted", "tag"}, "A2": {"dogs", "NN", "NN"},
		"A3": {"bark", "NN", "VB"}} {
		if err := book.SetSheetRow("Sheet1", cell, &row); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.SaveAs("both.xlsx"); err != nil {
		t.Fatal(err)
	}
	expectJSONFields(t, "eval --json --predicted both.xlsx both.xlsx", `{"correct":1,"tokens":2}`)
}

func TestAmbiguousPredictedColumnIsRejected(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "gold.tsv", goldRows)
	for name, text := range map[string]string{
		"headerless.tsv":      goldAndPredictedRows,
		"conlleval.txt":       strings.ReplaceAll(goldAndPredictedRows, "\t", " "),
		"unknown-name.tsv":    "word\ttag\tmarmot\n" + goldAndPredictedRows,
		"added-to-xpos.tsv":   "word\txpos\ttag\n" + goldAndPredictedRows,
		"added-to-upos.tsv":   "word\tupos\ttag\n" + goldAndPredictedRows,
		"added-to-pos.tsv":    "word\tpos\ttag\n" + goldAndPredictedRows,
		"two-predictions.tsv": "word\tpred1\tpred2\n" + goldAndPredictedRows,
	} {
		writeFile(t, name, text)
		expectCommand(t, "eval --predicted "+name+" gold.tsv", exitFailure, "columns 2", "--predicted-column")
		expectJSONFields(t, "eval --json --predicted-column 3 --predicted "+name+" gold.tsv", threeOfFour)
	}
	expectJSONFields(t, "eval --json --predicted-column marmot --predicted unknown-name.tsv unknown-name.tsv",
		threeOfFour)
	expectCommand(t, "eval --tag-column 2 --predicted headerless.tsv gold.tsv", exitFailure, "--predicted-column")
	expectJSONFields(t, "eval --json --tag-column 2 --predicted-column 3 --predicted headerless.tsv headerless.tsv",
		threeOfFour)
}

func TestColumnIsNotScoredAgainstItself(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "gold.tsv", goldRows)
	writeFile(t, "gold.txt", "dogs/NN bark/VB\n")
	expectCommand(t, "eval --predicted ./gold.tsv gold.tsv", exitFailure, "read from the same column")
	expectCommand(t, "eval --predicted-column 2 --predicted gold.tsv gold.tsv", exitFailure,
		"read from the same column")
	expectCommand(t, "eval --predicted gold.txt gold.txt", exitFailure, "read from the same column")
	writeFile(t, "perfect.tsv", "word\ttag\tpredicted\ndogs\tNN\tNN\n")
	expectJSONFields(t, "eval --json --predicted perfect.tsv perfect.tsv", `{"accuracy":100}`)
}

func TestGoldColumnFlagDoesNotSelectPredictions(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "both.conll09", "1\tdogs\t_\t_\tNN\tNN\t_\t_\n2\tbark\t_\t_\tVB\tNN\t_\t_\n")
	writeFile(t, "both.tsv", "word\ttag\tpredicted\ndogs\tNN\tNN\nbark\tVB\tNN\n")
	for _, arguments := range []string{
		"--predicted both.conll09 both.conll09",
		"--tag-column 5 --predicted both.conll09 both.conll09",
		"--tag-column tag --predicted both.tsv both.tsv",
	} {
		expectJSONFields(t, "eval --json "+arguments, `{"correct":1,"tokens":2}`)
	}
}

func TestCopiedColumnsAreNotScored(t *testing.T) {
	t.Chdir(t.TempDir())
	const first = "dogs/NOUN/NNS/Case=Nom|Number=Plur bark/"
	writeFile(t, "gold.conllu", formatCoNLLU(first+"VERB/VBP/Tense=Pres"))
	for _, test := range []struct{ predicted, flags, expected string }{
		{first + "NOUN/VBP/Tense=Pres", "",
			`{"layer":"upos","accuracy":50,"upos":50,"xpos":null,"ufeats":null,"all_features":null,"alltags":null}`},
		{first + "NOUN/VBP/Tense=Pres", "--tags upos+feats",
			`{"layer":"upos+feats","ufeats":100,"xpos":null,"alltags":null}`},
		{first + "NOUN/VBP/Tense=Pres", "--tags all", `{"layer":"all","ufeats":100,"xpos":100,"alltags":50}`},
		{first + "VERB/NN/Tense=Pres", "", `{"layer":"xpos","accuracy":50,"upos":null,"xpos":50,"ufeats":null}`},
		{first + "VERB/NN/Tense=Pres", "--tags finest", `{"layer":"xpos","accuracy":50}`},
		{first + "VERB/VBP/Tense=Past", "", `{"layer":"feats","accuracy":50,"upos":null,"ufeats":50}`},
		{first + "VERB/VBP/Tense=Pres", "",
			`{"layer":"upos+feats","accuracy":100,"upos":100,"xpos":100,"ufeats":100,"alltags":100}`},
		{"dogs/NOUN/NNS/Number=Plur|Case=Nom bark/NOUN/VBP/Tense=Pres", "", `{"layer":"upos","ufeats":null}`},
		{"dogs/NOUN/_/_ bark/VERB/_/_", "", `{"layer":"upos","accuracy":100,"xpos":null,"ufeats":null}`},
	} {
		writeFile(t, "predicted.conllu", formatCoNLLU(test.predicted))
		expectJSONFields(t, "eval --json "+test.flags+" --predicted predicted.conllu gold.conllu", test.expected)
	}

	// The one column that was predicted has no gold tags.
	writeFile(t, "upos.conllu", formatCoNLLU("dogs/NOUN/_/_ bark/VERB/_/_"))
	writeFile(t, "predicted.conllu", formatCoNLLU("dogs/NOUN/NNS/_ bark/VERB/NN/_"))
	expectCommand(t, "eval --predicted predicted.conllu upos.conllu", exitFailure, "no column to score")
	writeFile(t, "xpos.tsv", "dogs\tNNS\nbark\tVBP\n")
	writeFile(t, "added.tsv", "word\txpos\tupos\ndogs\tNNS\tNOUN\nbark\tVBP\tNOUN\n")
	expectCommand(t, "eval --predicted added.tsv xpos.tsv", exitFailure, "no column to score")
	expectJSONFields(t, "eval --json --tags xpos --predicted added.tsv xpos.tsv", `{"accuracy":100}`)

	writeFile(t, "gold.tsv", "dogs\tNOUN|Case=Nom|Number=Plur\nbark\tVERB|Tense=Pres\n")
	writeFile(t, "predicted.conllu", formatCoNLLU(first+"NOUN/VBP/Tense=Pres"))
	expectJSONFields(t, "eval --json --predicted predicted.conllu gold.tsv", `{"layer":"upos","accuracy":50}`)
}
