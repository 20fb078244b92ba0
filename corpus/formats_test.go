package corpus

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/textfile"
)

const commonSentences = "The/DET café/NOUN ,/PUNCT ¶ \"/PUNCT Go/VERB"

// formatCases are typical input files, each with its expected sentences.
var formatCases = []struct {
	name, text string
	options    Options
	expected   string
}{
	{"plain.tsv", "The→DET\ncafé→NOUN\n,→PUNCT\n\n\"→PUNCT\nGo→VERB", Options{}, commonSentences},
	{"padded.txt", "\n\nThe → DET→\ncafé→→NOUN\u00a0\n,→PUNCT→→\n → \n\n# a comment\n\"→PUNCT\nGo→VERB\n\n\n",
		Options{}, commonSentences},
	{"excel.txt", "The→DET\ncafé→NOUN\n\",\"→PUNCT\n→\n\"\"\"\"→PUNCT\nGo→VERB\n", Options{}, commonSentences},
	{"quoted.tsv", "\"The\"→\"DET\"\n\"café\"→\"NOUN\"\n\",\"→\"PUNCT\"\n\"\"→\"\"\n\"\"\"\"→\"PUNCT\"\n\"Go\"→\"VERB\"\n",
		Options{}, commonSentences},
	{"title.tsv", "My corpus\n\nToken→Lemma→POS tag\nThe→the→DET\ncafé→café→NOUN\n,→,→PUNCT\n\n\"→\"→PUNCT\nGo→go→VERB\n",
		Options{}, commonSentences},
	{"lemma.tsv", "The→the→DET\ncafé→café→NOUN\n,→,→PUNCT\n\n\"→\"→PUNCT\nGo→go→VERB\n", Options{}, commonSentences},
	{"numbers.tsv", "1→1→The→DET\n1→2→café→NOUN\n1→3→,→PUNCT\n2→1→\"→PUNCT\n2→2→Go→VERB\n", Options{}, commonSentences},
	{"gold.tsv", "Token→Gold\nThe→DET\ncafé→NOUN\n,→PUNCT\n\n\"→PUNCT\nGo→VERB", Options{}, commonSentences},
	{"bare.csv", "The,DET\ncafé,NOUN\n\",\",PUNCT\n,\n\",PUNCT\nGo,VERB\n", Options{}, commonSentences},
	{"semicolon.csv", "sep=;\nCorpus 2024;;\nSentence #;Word;POS\n1;The;DET\n;café;NOUN\n;;\n1;,;PUNCT\n2;\"\"\"\";PUNCT\n2;Go;VERB\n",
		Options{}, commonSentences},
	{"note.csv", "word,tag,note\nThe,DET,\"two\nlines, \"\"really\"\"\"\ncafé,NOUN\n\",\",PUNCT,\n\n\"\"\"\",PUNCT,\nGo,VERB,",
		Options{}, commonSentences},
	{"named.csv", "Značka;Slovo\nDET;The\nNOUN;café\nPUNCT;,\n\nPUNCT;\"\nVERB;Go\n",
		Options{Columns: Columns{Word: "slovo", Tag: "Značka"}}, commonSentences},
	{"entities.csv", "word,pos,tag\nThe,DET,O\ncafé,NOUN,B-LOC\n\",\",PUNCT,O\n\n\"\"\"\",PUNCT,O\nGo,VERB,O\n",
		Options{}, commonSentences},
	{"slash.txt", "→The/DET  café/NOUN ,/PUNCT\n\n\"/PUNCT Go/VERB \n", Options{}, commonSentences},
	{"underscore.txt", "The_DET café_NOUN ,_PUNCT\n\"_PUNCT Go_VERB\n", Options{}, commonSentences},
	{"2000.txt", "The DET B-NP\ncafé  NOUN I-NP\n, PUNCT O\n\n\" PUNCT O\nGo VERB B-VP\n", Options{}, commonSentences},
	{"german.txt", "-DOCSTART- -X- -X- -X- O\n\nThe the DET I-NC O\ncafé café NOUN I-NC O\n, , PUNCT O O\n\n\" \" PUNCT O O\nGo go VERB I-VC O\n",
		Options{}, commonSentences},
	{"order.vrt", "<!-- #vrt positional-attributes: ref lemma word pos -->\n<sentence id=\"1\">\n1→the→The→DET\n2→x→caf&#233;→NOUN\n3→,→,→PUNCT\n</sentence>\n<sentence>\n1→&quot;→&quot;→PUNCT\n2→go→Go→VERB\n</sentence>\n",
		Options{}, commonSentences},
	{"unnamed.txt", "<s>\nThe→the→DET\ncafé→café→NOUN\n<g/>\n,→,→PUNCT\n<s>\n\"→\"→PUNCT\nGo→go→VERB\n", Options{},
		commonSentences},
	{"ud.txt", buildCoNLLU("# newpar", "1 The DET _ _", "1.1 is AUX _ _", "2 café NOUN _ _", "3 , PUNCT _ _", "",
		"\uFEFF#", "1-2 \"Go _ _ _", "1 \" PUNCT _ _", "1.1 x X _ _", "2 Go VERB _ _"), Options{}, commonSentences},
	{"plus.conllup", "# global.columns = ID FORM UPOS\n1→The→DET\n2→café→NOUN\n3→,→PUNCT\n\n1→\"→PUNCT\n2→Go→VERB\n",
		Options{}, commonSentences},
	{"marmot.txt", "1→The→_→_→_→DET→_→_\n2→café→_→_→_→NOUN→_→_\n3→,→_→_→_→PUNCT→_→_\n\n1→\"→_→_→_→PUNCT→_→_\n2→Go→_→_→_→VERB→_→_\n",
		Options{Predicted: true}, commonSentences},
	{"mte.xml", `<TEI><teiHeader><w>no</w></teiHeader><text><s><w ana="#DET">The</w><c> </c><w ana="#NOUN">ca
		<lb break="no"/> fé</w><c>,</c></s><s><pc>"</pc><choice><reg><w ana="#X">Went</w></reg><orig><w ana="#VERB">Go</w></orig></choice></s></text></TEI>`,
		Options{}, commonSentences},
	{"tiger.xml", `<corpus><body><s><graph><terminals><t word="The" pos="DET" morph="--"/><t word="*T*" pos="-NONE-"/><t word="café" pos="NOUN"/><t word="," pos="PUNCT"/>
		</terminals></graph></s><s><graph><terminals><t word="&quot;" pos="PUNCT"/><t word="Go" pos="VERB"/></terminals></graph></s></body></corpus>`,
		Options{}, commonSentences},

	{"macmorpho.txt", "Ele_PRO\na_b_V\n._.\nSim_ADV\n___\n", Options{}, "Ele/PRO a_b/V ./. ¶ Sim/ADV _/_"},
	{"words.tsv", "Words→NNS\n\"so\"→RB\nNew York→NNP\n#→#\n\u00a0→SP\n", Options{},
		"Words/NNS \"so\"/RB New York/NNP #/# \u00a0/SP"},
	{"tag.csv", "Tag,NN\nund,KON\n", Options{}, "Tag/NN und/KON"},
	{"day.tsv", "Tage→Tag→NN\nund→und→KON\nNächte→Nacht→NN\nkommen→kommen→VV\n", Options{},
		"Tage/NN und/KON Nächte/NN kommen/VV"},
	{"joined.csv", "word,tag\na,X\nWord,Tag\nb,Y\n", Options{}, "a/X ¶ b/Y"},
	{"token.csv", "Token #,Token,POS\n1,a,X\n2,b,Y\n1,c,X\n", Options{}, "a/X b/Y ¶ c/X"},
	{"timed.csv", "start,word,tag\n0.5,a,X\n1,b,Y\n1.5,c,X\n2,d,Y\n", Options{}, "a/X b/Y c/X d/Y"},
	{"webanno.tsv", "1-1→a→X\n1-2→b→Y\n\n2-1→c→X\n", Options{}, "a/X b/Y ¶ c/X"},
	{"nodes.csv", "id,form,upos\n1-2,ab,_\n1,a,X\n2,b,ADV\n2.1,e,X\n2.2,f,X\n3,c,X\n3.5,d,X\n4,e,X\n5,f,X\n", Options{},
		"a/X b/ADV c/X d/X e/X f/X"},
	{"position.csv", "pos,word,class\n1,a,X\n2,b,Y\n1,c,X\n2,d,Y\n", Options{}, "a/X b/Y ¶ c/X d/Y"},
	{"unnumbered.csv", "sentence,word,tag\n,a,X\n,,\n,b,Y\n", Options{}, "a/X ¶ b/Y"},
	{"eight.conll", "1→Go→go→VERB→VB→Mood=Imp→_→_\n", Options{}, "Go/VERB|Mood=Imp"},
	{"comment.csv", "# text = a, b\na,X\nb,Y\n", Options{}, "a/X b/Y"},
	{"tabbed.vrt", "<s text=\"a→b\">\na→X\n<b>→<Y>\n</s>\n", Options{}, "a/X <b>/<Y>"},
	{"typed.csv", "word,upos,feats\na,NOUN,Number=Sing | Case=Nom\n", Options{}, "a/NOUN|Case=Nom|Number=Sing"},
	{"documents.csv", "doc,sent,form,upos,feats\na,1,x,NOUN,Number=Sing|Case=Nom\nb,1,y,ADV,\n", Options{},
		"x/NOUN|Case=Nom|Number=Sing § y/ADV"},
	{"x.conll", buildCoNLLU("1 Haus N NN sg|nom", "2 . $ $. _"), Options{}, "Haus/N|sg|nom ./$"},
	{"2009.conll09", "1_1→Haus→_→_→NN→X→case=nom→_→0→0→_→_→_→_→A0\n", Options{}, "Haus/NN|case=nom"},
	{"docs.conllu", buildCoNLLU("# newdoc", "1 _ SYM _ _", "", "# newdoc id = 2", "1 a X _ _", "", "1 b X _ _"),
		Options{}, "_/SYM § a/X ¶ b/X"},
	{"parla.xml", `<TEI><s><w>del<w norm="de" msd="UPosTag=ADP"/><w norm="el" msd="UPosTag=DET|Number=Sing"/></w></s></TEI>`,
		Options{}, "de/ADP el/DET|Number=Sing"},
	{"choice.xml", `<TEI><p><w pos="V"><choice> <orig>vse</orig> <reg>use</reg> </choice></w></p><p><w pos="N" type="x">it</w></p></TEI>`,
		Options{}, "vse/V ¶ it/N"},
	{"morph.xml", `<corpus><s><terminals><t word="Haus" pos="NN" morph="Nom.Sg"/><t word="." pos="$." morph="--"/></terminals></s></corpus>`,
		Options{}, "Haus/NN|Nom|Sg ./$."},
}

// TestReadDetectsFormats reads each case with several line terminators, encodings and compressions.
func TestReadDetectsFormats(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order,
				unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		}
	}
	transforms := map[string]func(string) string{
		"unchanged":  func(text string) string { return text },
		"CRLF":       func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":         func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"BOM":        func(text string) string { return textfile.ByteOrderMark + text },
		"decomposed": func(text string) string { return strings.ReplaceAll(text, "é", "e\u0301") },
		"UTF-16LE":   utf16(unicode.LittleEndian),
		"UTF-16BE":   utf16(unicode.BigEndian),
		"gzip":       compressGzip,
	}
	for _, test := range formatCases {
		for variant, transform := range transforms {
			c, err := readString(test.name, transform(expandTabs(test.text)), test.options)
			if err != nil {
				t.Errorf("%s, %s: %v", test.name, variant, err)
			} else if got := formatSentences(c.Sentences); got != test.expected {
				t.Errorf("%s, %s: read as %s\n got %s\nexpected %s", test.name, variant, c.Files[0].Format, got,
					test.expected)
			} else if !isSameIndex(c.Index(), dataset.Index(c.Sentences)) {
				t.Errorf("%s, %s: Corpus.Index differs from dataset.Index", test.name, variant)
			}
		}
	}
}

func TestReadAppliesDeclaredXMLEncoding(t *testing.T) {
	c, err := readString("a.xml",
		"<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><corpus><s><t word=\"M\xFChle\" pos=\"NN\"/></s></corpus>",
		Options{})
	if err != nil || formatSentences(c.Sentences) != "Mühle/NN" {
		t.Errorf("got %v, %v", c, err)
	}
}

func TestReadRejectsInvalidFiles(t *testing.T) {
	var manyTags strings.Builder
	for i := range maxTagCount + 1 {
		fmt.Fprintf(&manyTags, "a\tT%d\n", i)
	}
	compressed := compressGzip(strings.Repeat("a\tX\n\n", 1000))
	for _, test := range []struct{ name, text, expected string }{
		{"a.tsv", "", "a.tsv: file contains no tokens"},
		{"a.tsv", "a→X\nb\nc→X\n", `line 2: "b" has no tag in column 2`},
		{"a.tsv", "a→X\nb X\nc→X\n",
			"line 2: got 1 tab-separated field, expected 2; the columns are separated by spaces"},
		{"a.tsv", "a→X\nb→X→Y\nc→X\n", "line 2: got 3 tab-separated fields, expected 2"},
		{"a.tsv", "dog→NOUN→NN\nran→VERB→VBD\n",
			"ambiguous tag column: columns 2 (NOUN), 3 (NN); select one with --tag-column"},
		{"a.csv", "word,pos,tag\na,DET,DT\n", "columns 2 (pos), 3 (tag)"},
		{"a.csv", "Slovo,Značka\n" + strings.Repeat("a,X\n", 9), "may be a header"},
		{"a.csv", "word,tag\n1,000,NUM\n", "line 2: got 3 comma-separated fields, expected 2; quote each cell"},
		{"a.csv", "word,tag\n\"a,X\nb,Y\n", "line 2: unterminated quoted cell"},
		{"a.csv", "word,tag\n\"a,X\nb\",Y\n", "contains a line break"},
		{"a.txt", "The/the/DT dogs/dog/NNS bark/bark/VBP\n",
			"line 1: most tokens have more than one /, as in word/lemma/TAG"},
		{"a.txt", "a_b/X c_d/Y\n", "--format slash or --format underscore"},
		{"a.txt", "The dog barks .\nIt stops .\n", "no tags were recognised"},
		{"a.txt", "1→The dog barks.\n2→It stops.\n", "numbered sentences"},
		{"a.txt", "a\x00\t\x00X\x00", "line 1: NUL byte"},
		{"a.csv", "word,upos1,upos2\nso,ADV,CCONJ\n",
			"columns 2 (upos1), 3 (upos2) have equivalent names; select one with --upos-column"},
		{"a.conll", "1→Go→go→VERB→VB→_→0→root→_→_→O\n",
			"line 1: got 11 tab-separated fields, expected 10; to read a table"},
		{"a.tsv.xz", "\xFD7zXZ\x00\x00", "expected gzip; decompress the file"},
		{"a.tsv.bz2", "BZh91AY&SY\x80", "expected gzip; decompress the file"},
		{"a.xml", "", "a.xml: file contains no tokens"},
		{"a.xls", "\xD0\xCF\x11\xE0", "save it as .xlsx"},
		{"a.tsv.gz", compressed[:len(compressed)-9], "truncated compressed file"},
		{"a.conllu", buildCoNLLU("1 a X _ _", "2-3 bc _ _ _", "2 b X _ _", "", "1 a X _ _"),
			"line 2: range ends at ID 3, but its last word has ID 2"},
		{"a.conllu", buildCoNLLU("1-2 ab _ _ _", "1 a X _ _"), "line 1: range ends at ID 2"},
		{"a.conllu", buildCoNLLU("1 a X _ _", "1 b X _ _"), "line 2: word ID 1 follows word ID 1; insert a blank line"},
		{"a.conllu", buildCoNLLU("1 a X _ _", "3 b X _ _"), "line 2: got ID 3, expected 2"},
		{"a.conllu", buildCoNLLU("02-Jan ab _ _ _"), `line 1: invalid ID "02-Jan", expected a number`},
		{"a.conllu", buildCoNLLU("1 a _ _ _"), "missing tags: every tag column is blank"},
		{"a.conllu", buildCoNLLU("1 a X _ _", "") + strings.Repeat(buildCoNLLU("1 _ X _ _", "2 _ X _ _", ""),
			5) + buildCoNLLU("1 a X _ _"), "line 3: every FORM of the next 5 sentences is _"},
		{"a.xml", "<TEI><s>\n<w pos='X'>a</s></TEI>", "line 2: malformed XML"},
		{"a.xml", "<TEI><s>\n<w lemma='a'>a</w></s></TEI>", `line 2: "a" has no tag`},
		{"a.xml", "<html></html>", "--format tei, tiger or vertical"},
		{"a.xml", `<corpus><subcorpus name="a" external="file:part1.xml"/></corpus>`,
			"in other files, such as part1.xml"},
		{"a.xml", "<TEI>" + strings.Repeat("<p>", 200), "depth exceeds the limit of 200"},
		{"a.tsv", strings.Repeat("a", format.MaxWordBytes+1) + "→X\n", "line 1: word or tag length exceeds the limit"},
		{"a.tsv", "a→X\n\n" + strings.Repeat("a→X\n", format.MaxSentenceTokens+1),
			"line 3: sentence length exceeds the limit"},
		{"a.tsv", manyTags.String(), "30001 distinct tags exceed the limit"},
	} {
		_, err := readString(test.name, expandTabs(test.text), Options{})
		expectError(t, err, test.expected)
	}
}

func isSameIndex(a, b *dataset.Indexed) bool {
	isEqual := func(x, y *dataset.Vocabulary) bool {
		return slices.Equal(x.Items, y.Items) && slices.Equal(x.Counts, y.Counts)
	}
	return isEqual(a.Words, b.Words) && isEqual(a.Tags, b.Tags) &&
		slices.Equal(a.WordIDs, b.WordIDs) && slices.Equal(a.TagIDs, b.TagIDs) && slices.Equal(a.Starts, b.Starts)
}

func TestReadSelectsSheetAndRejectsDates(t *testing.T) {
	buildWorkbook := func(word any, sheets ...string) string {
		book := excelize.NewFile()
		defer book.Close()
		_ = book.SetCellStr("Sheet1", "A1", "Notes for the reader")
		for _, sheet := range sheets {
			_, _ = book.NewSheet(sheet)
			for cell, row := range map[string][]any{"B1": {"A title"}, "B3": {"Word", "Tag"}, "B4": {"a, \"b\"", "X"},
				"B6": {word, sheet}} {
				_ = book.SetSheetRow(sheet, cell, &row)
			}
			if format, isDate := map[any]int{45293: 16, 45294: 56, 45295: 71}[word]; isDate {
				date, _ := book.NewStyle(&excelize.Style{NumFmt: format})
				_ = book.SetCellStyle(sheet, "B6", "B6", date)
			}
		}
		var out strings.Builder
		if err := book.Write(&out); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	if c, err := readString("a", buildWorkbook(1984, "P"), Options{}); err != nil ||
		formatSentences(c.Sentences) != `a, "b"/X ¶ 1984/P` {
		t.Errorf("got %v, %v", c, err)
	}
	if c, err := readString("a", buildWorkbook("1/2", "P", "Q"), Options{Sheet: "q"}); err != nil ||
		formatSentences(c.Sentences) != `a, "b"/X ¶ 1/2/Q` {
		t.Errorf("got %v, %v", c, err)
	}
	_, err := readString("a", buildWorkbook("a", "P", "Q"), Options{})
	expectError(t, err, "select one with --sheet")
	_, err = readString("a", buildWorkbook(45293, "P"), Options{})
	expectError(t, err, "line 6: column 2 contains the date or time 2-Jan")
	for _, date := range []int{45294, 45295} {
		_, err = readString("a", buildWorkbook(date, "P"), Options{})
		expectError(t, err, "line 6: column 2 contains the date or time")
	}
}

func TestFullWidthDigitsContinueASentence(t *testing.T) {
	c, err := readString("a.csv", "sentence,word,tag\n1,a,X\n\uff11,b,Y\n2,c,X\n", Options{})
	if err != nil || len(c.Sentences) != 2 {
		t.Errorf("got %v, %v", c, err)
	}
}
