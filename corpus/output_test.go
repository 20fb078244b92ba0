package corpus

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tagbench/tagbench/tagset"
)

func retagAsString(t *testing.T, name, text, outputName string, tagging Tagging) (output string, warnings []error) {
	t.Helper()
	var out strings.Builder
	warnings, err := RetagAs(t.Context(), &out, outputName, strings.NewReader(text), name, Options{}, tagging)
	if err != nil {
		t.Fatalf("%s to %s: %v", name, outputName, err)
	}
	return out.String(), warnings
}

func TestExtensionSelectsFormat(t *testing.T) {
	inputs := map[string]string{
		"a.txt":    "a\nb\n\nc\n",
		"a.tsv":    "a\tX\nb\tX\n\nc\tX\n",
		"a.csv":    "sentence;word;gloss\n1;a;x\n1;b;y\n2;c;z\n",
		"a.conllu": buildCoNLLU("1 a _ _ _", "2 b _ _ _", "", "1 c _ _ _"),
		"a.vrt":    "<s>\na\nb\n</s>\n<s>\nc\n</s>\n",
		"a.xml":    "<TEI><s><w>a</w><w>b</w></s><s><w>c</w></s></TEI>",
	}
	inputs["a.xlsx"], _ = retagAsString(t, "a.csv", inputs["a.csv"], "a.xlsx", newConstantTagging(tagset.LayerTag, "X"))
	for outputName, format := range map[string]string{
		"x.conllu": "conllu", "x.CSV": "csv", "x.tsv.gz": "tsv", "x.xlsx": "xlsx",
		"x.vrt": "vertical", "x.xml": "tei", "x.conllx": "conllx",
	} {
		for name, text := range inputs {
			output, _ := retagAsString(t, name, text, outputName, newConstantTagging(tagset.LayerTag, "T"))
			c, err := readString("unnamed", output, Options{})
			if err != nil || c.Files[0].Format != format || formatSentences(c.Sentences) != "a/T b/T ¶ c/T" {
				t.Errorf("%s to %s: got %q, %v", name, outputName, output, err)
			}
		}
	}
}

func TestFormatConversionKeepsOtherColumns(t *testing.T) {
	const table = "Title\nword,lemma,gloss\ndogs,dog,\"Hunde, Rüden\"\n"
	for _, test := range []struct{ name, text, outputName, expected string }{
		{"a.csv", table, "x.tsv", "Title→→→\nword→lemma→gloss→tag\ndogs→dog→Hunde, Rüden→T\n"},
		{"a.csv", table, "x.conllu", "# sent_id = 1\n1→dogs→dog→_→T→_→_→_→_→gloss=Hunde, Rüden\n\n"},
		{"a.csv", table, "x.vrt",
			"<!-- #vrt positional-attributes: word pos lemma gloss -->\n" +
				"<text>\n<s>\ndogs→T→dog→Hunde, Rüden\n</s>\n</text>\n"},
		{"a.csv", table, "x.out", "Title\nword,lemma,gloss,tag\ndogs,dog,\"Hunde, Rüden\",T\n"},
		{"a.conll", "Rome B-LOC\n", "x.csv", "document,sentence,word,tag,column2\n1,1,Rome,T,B-LOC\n"},
		{"a.txt", "Go\n", "x.conll09", "1→Go→_→_→_→T→_→_→_→_→_→_→_→_\n\n"},
		{"a.conllx", "1→Go→go→V→VB→_→0→root→_→_\n", "x.conllu", "# sent_id = 1\n1→Go→go→V→T→_→0→root→_→_\n\n"},
	} {
		got, warnings := retagAsString(t, test.name, expandTabs(test.text), test.outputName,
			newConstantTagging(tagset.LayerTag, "T"))
		if got != expandTabs(test.expected) || warnings != nil {
			t.Errorf("%s to %s: got %q, %q; expected %q", test.name, test.outputName, got, warnings,
				expandTabs(test.expected))
		}
	}
	_, warnings := retagAsString(t, "a.csv", table, "x.xml", newConstantTagging(tagset.LayerTag, "T"))
	if fmt.Sprint(warnings) != "[the output contains only words and tags; omitted input columns: lemma, gloss]" {
		t.Errorf("got the warnings %q", warnings)
	}
	_, err := RetagAs(t.Context(), io.Discard, "x.csv", strings.NewReader("a\t=SUM(A1)\n"), "a.tsv", Options{},
		newConstantTagging(tagset.LayerTag, "T"))
	expectError(t, err, "a.tsv: line 1", "formula")
}

func TestXMLIsCopiedWithNewTags(t *testing.T) {
	const latin1 = "<?xml version='1.0' encoding='ISO-8859-1'?>\r\n"
	singleTag := newConstantTagging(tagset.LayerTag, "<")
	universal := newConstantTagging(tagset.LayerFeats, "NOUN|A=1")
	for _, test := range []struct {
		tagging        Tagging
		text, expected string
	}{
		{singleTag, latin1 + "<TEI><!-- \xFC --><s><w lemma='pos=\"' pos = 'N'>" +
			"M\xFChle&nbsp;</w> <pc\n>.</pc></s></TEI>\n",
			latin1 + "<TEI><!-- \xFC --><s><w lemma='pos=\"' pos = \"&lt;\">" +
				"M\xFChle&nbsp;</w> <pc pos=\"&lt;\"\n>.</pc></s></TEI>\n"},
		{newConstantTagging(tagset.LayerTag, "Nc"), `<TEI><w ana="mte:Nc">a</w><w ana="#person">b</w></TEI>`,
			`<TEI><w ana="mte:Nc">a</w><w ana="#person" pos="Nc">b</w></TEI>`},
		{newConstantTagging(tagset.LayerUPOS, "ADV"), `<TEI><w>del<w norm="de" msd="UPosTag=X|B=2"/></w></TEI>`,
			`<TEI><w>del<w norm="de" msd="UPosTag=ADV|B=2"/></w></TEI>`},
		{universal, `<corpus><s><t word="a" pos="X" morph="--"/><edge/></s></corpus>`,
			`<corpus><s><t word="a" pos="NOUN" morph="A=1"/><edge/></s></corpus>`},
	} {
		if got, _ := retagAsString(t, "a.xml", test.text, "x.xml", test.tagging); got != test.expected {
			t.Errorf("got %q, expected %q", got, test.expected)
		}
	}
}

func TestRetagAddsTagColumnToWorkbook(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	_, _ = book.NewSheet("Notes")
	_ = book.SetCellFormula("Notes", "A1", "1+1")
	_ = book.SetSheetRow("Sheet1", "A1", &[]string{"word", "gloss", "count"})
	_ = book.SetSheetRow("Sheet1", "A2", &[]string{"dog", "Hund\nRüde"})
	_ = book.SetSheetRow("Sheet1", "A4", &[]string{"cat", "Katze"})
	_ = book.SetCellInt("Sheet1", "C2", 7)
	bold, _ := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	_ = book.SetCellStyle("Sheet1", "A1", "C1", bold)
	input, _ := book.WriteToBuffer()

	output, _ := retagAsString(t, "a.xlsx", input.String(), "x.xlsx", newConstantTagging(tagset.LayerTag, "=T"))
	tagged, err := excelize.OpenReader(strings.NewReader(output))
	if err != nil {
		t.Fatal(err)
	}
	defer tagged.Close()
	rows, _ := tagged.GetRows("Sheet1")
	expected := [][]string{{"word", "gloss", "count", "tag"}, {"dog", "Hund\nRüde", "7", "=T"}, nil,
		{"cat", "Katze", "", "=T"}}
	if !reflect.DeepEqual(rows, expected) {
		t.Errorf("got the rows %q", rows)
	}
	style, _ := tagged.GetCellStyle("Sheet1", "B1")
	keptFormula, _ := tagged.GetCellFormula("Notes", "A1")
	tagType, _ := tagged.GetCellType("Sheet1", "D2")
	if style != bold || keptFormula != "1+1" || tagType != excelize.CellTypeSharedString {
		t.Errorf("got style %d, formula %q and tag type %d", style, keptFormula, tagType)
	}

	_ = book.MergeCell("Sheet1", "C4", "D4")
	input, _ = book.WriteToBuffer()
	_, err = RetagAs(t.Context(), io.Discard, "x.xlsx", input, "a.xlsx", Options{},
		newConstantTagging(tagset.LayerTag, "T"))
	expectError(t, err, "line 4: cell D4 is merged")
}

func TestFormatConversionStreamsBatches(t *testing.T) {
	var out strings.Builder
	var writtenBefore []int
	tagging := newConstantTagging(tagset.LayerTag, "T")
	tagging.OnTagged = func(_, _ [][]string, _ []int) error {
		writtenBefore = append(writtenBefore, strings.Count(out.String(), "\tT\t"))
		return nil
	}
	input := strings.NewReader(strings.Repeat("a b\n", maxBatchTokens))
	_, err := RetagAs(t.Context(), &out, "x.conllu", input, "a", Options{Format: "text"}, tagging)
	if err != nil || len(writtenBefore) < 2 || writtenBefore[len(writtenBefore)-1] < maxBatchTokens {
		t.Errorf("tokens written before each batch: %v, %v", writtenBefore, err)
	}
}
