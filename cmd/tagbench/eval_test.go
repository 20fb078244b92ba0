package main

import (
	"strings"
	"testing"
)

func TestTrainTagEval(t *testing.T) {
	setUpTreebank(t)
	// Five tokens: the dev and test parts are excluded from training.
	expectCommand(t, "train --tagger baseline --model m tb", exitSuccess,
		"trained on 5 tokens with 3 tags (upos+feats)")
	const scores = `{"tokens":5,"accuracy":60,"oov_tokens":2,"oov_accuracy":50,"upos":80,"ufeats":60,"all_features":60}`
	expectJSONFields(t, "eval --json --model m tb", scores)
	expectJSONFields(t, "eval --json --model m --tags upos tb",
		`{"layer":"upos","accuracy":80,"xpos":null,"alltags":null}`)
	expectCommand(t, "eval --model m tb", exitSuccess, "Accuracy      60.00  3 of 5 (upos+feats)",
		"XPOS            n/a")

	captureStdout(t, "tag --model m --out tagged.conllu tb/x-test.conllu", "")
	expectSubstrings(t, readFile(t, "tagged.conllu"),
		"# text = a comment\n1\tcat\tlemma\tNOUN\tNN\tNumber=Plur\t_\t_\t_\t_\n")
	expectJSONFields(t, "eval --json --predicted tagged.conllu --train tb tb", scores)
	expectJSONFields(t, "eval --json --predicted tagged.conllu tb", `{"xpos":null,"alltags":null,"oov_accuracy":null}`)

	// Different sentence boundaries and a different format produce the same scores.
	tagged := captureStdout(t, "tag --model m --format text", "dogs bark cat cats .\n")
	expectSubstrings(t, tagged, "dogs\tNOUN|Number=Plur\nbark\tVERB|Tense=Pres\n")
	writeFile(t, "tagged.tsv", tagged)
	expectJSONFields(t, "eval --json --predicted tagged.tsv --train tb tb", scores)

	writeFile(t, "other.tsv", strings.Replace(tagged, "cats", "rats", 1))
	expectCommand(t, "eval --predicted other.tsv tb/x-test.conllu", exitFailure,
		`other.tsv line 4: got word "rats", expected "cats" from tb/x-test.conllu line 7`)
	writeFile(t, "short.tsv", "dogs\tNOUN\n")
	expectCommand(t, "eval --predicted short.tsv tb/x-test.conllu", exitFailure,
		`line 3: word "bark" is beyond the end of short.tsv`)
	expectCommand(t, "eval --predicted tagged.tsv short.tsv", exitFailure,
		`tagged.tsv line 2: word "bark" is beyond the end of short.tsv`)
}

func TestTrainingDataDoesNotRequireScoredLayer(t *testing.T) {
	setUpTreebank(t)
	writeFile(t, "gold.conllu", formatCoNLLU("dogs/VERB/VBZ/Person=3"))
	writeFile(t, "tagged.conllu", formatCoNLLU("dogs/NOUN/VBZ/Person=3"))
	writeFile(t, "train.tsv", "dogs\tNNS\n")
	expectJSONFields(t, "eval --json --tags upos+Person --predicted tagged.conllu --train train.tsv gold.conllu",
		`{"oov_tokens":0}`)
}

func TestModelsEvaluateOnOtherFormats(t *testing.T) {
	setUpTreebank(t)
	for _, layer := range []string{"xpos", "upos+feats", "all"} {
		captureStdout(t, "convert --to tsv --out train.tsv --tags "+layer+" tb/x-train.conllu", "")
		captureStdout(t, "convert --to slash --out test.txt --tags "+layer+" tb/x-test.conllu", "")
		captureStdout(t, "train --tagger baseline --model m --tags "+layer+" tb", "")
		expectJSONFields(t, "eval --json --model m test.txt", `{"accuracy":60}`)
		captureStdout(t, "train --tagger baseline --model m train.tsv", "")
		expectJSONFields(t, "eval --json --model m tb", `{"accuracy":60,"layer":"`+layer+`"}`)
	}
}
