package corpus

import (
	"strings"
	"testing"

	"github.com/tagbench/tagbench/tagset"
)

func TestOnlyTagColumnsAreReplaced(t *testing.T) {
	tagging := newConstantTagging(tagset.LayerTag, "T")
	tagging.Tags = []string{"T", "n", "v"}
	for _, test := range []struct{ name, text, expected string }{
		{"gloss.csv", "word,gloss\nThe,der\ndog,Hund\n", "word,gloss,tag\nThe,der,T\ndog,Hund,T\n"},
		{"short-comma.txt", "dog,Hund\ncat,Katze\n", "dog,Hund,T\ncat,Katze,T\n"},
		{"short-semicolon.txt", "dog;n\nbarks;v\n", "dog;T\nbarks;T\n"},
		{"numbers.txt", "1,000\n2,500km\n", "1,000→T\n2,500km→T\n"},
		{"commas.txt", "Well,\nyes,\n", "Well,→T\nyes,→T\n"},
		{"entity.tsv", "John→B-PER\nlives→O\n", "John→B-PER→T\nlives→O→T\n"},
		{"plain-entity.tsv", "John→PER\nlives→O\n", "John→PER→T\nlives→O→T\n"},
		{"lemma-gloss.tsv", "The→the→der\ndogs→dog→Hunde\n", "The→the→der→T\ndogs→dog→Hunde→T\n"},
		{"punctuation.tsv", "Hi→Hallo\nX→X\n", "Hi→Hallo→T\nX→X→T\n"},
		{"counts.tsv", "dog→12\ncat→7\n", "dog→12→T\ncat→7→T\n"},
		{"sparse.tsv", "a→n\nb→v\nc→n→check\n", "a→T\nb→T\nc→T→check\n"},
		{"sparse.vrt", "<s>\na\nb\nc→check\n</s>\n", "<s>\na→→T\nb→→T\nc→check→T\n</s>\n"},
		{"among.tsv", "dog→Hund→n→O\nbarks→bellt→v→O\n", "dog→Hund→T→O\nbarks→bellt→T→O\n"},
		{"blank.tsv", "dog→Hund→_\nbarks→bellt→_\n", "dog→Hund→T\nbarks→bellt→T\n"},
		{"two-tagsets.tsv", "dog→NOUN→n\nbarks→VERB→v\n", "dog→NOUN→T\nbarks→VERB→T\n"},
		{"entity.conll", "John B-PER\nlives O\n", "John B-PER T\nlives O T\n"},
		{"label.csv", "word,label\ngood,positive\n", "word,label,tag\ngood,positive,T\n"},
		{"tag.csv", "word,tag\nJohn,PER\nlives,O\nhere,O\n", "word,tag,pos\nJohn,PER,T\nlives,O,T\nhere,O,T\n"},
		{"foreign.csv", "word,pos\nHund,subst\n", "word,pos\nHund,T\n"},
		{"morph.csv", "word,morph\ndogs,dog-s\n", "word,morph,tag\ndogs,dog-s,T\n"},
		{"upos.csv", "word,upos\ndogs,NOUN\n", "word,upos,tag\ndogs,NOUN,T\n"},
		{"unnamed-note.tsv", "word→gloss\ndog→Hund→check\ncat→Katze\n",
			"word→gloss→→tag\ndog→Hund→check→T\ncat→Katze→→T\n"},
		{"wide.tsv", "1→dogs→dog→Hunde→chiens→perros→cani→psi\n", "1→dogs→dog→Hunde→chiens→perros→cani→psi→T\n"},
		{"plus.conllup", "# global.columns = ID FORM UPOS\n1→dogs→NOUN\n",
			"# global.columns = ID FORM UPOS XPOS\n1→dogs→NOUN→T\n"},
	} {
		got, err := retagString(test.name, expandTabs(test.text), Options{}, tagging)
		if err != nil || got != expandTabs(test.expected) {
			t.Errorf("%s: got %q, %v; expected %q", test.name, got, err, expandTabs(test.expected))
		}
	}
}

func TestUniversalTagsKeepOtherLayers(t *testing.T) {
	for text, expected := range map[string]string{
		"word,xpos\ndogs,NNS\n":            "word,xpos,upos\ndogs,NNS,NOUN|Number=Plur\n",
		"word,morph,pos\ndogs,dog-s,NNS\n": "word,morph,pos\ndogs,dog-s,NOUN|Number=Plur\n",
		"word,morph,pos\ndogs,A=1,NNS\n":   "word,morph,pos\ndogs,Number=Plur,NOUN\n",
	} {
		got, err := retagString("a.csv", text, Options{}, newConstantTagging(tagset.LayerFeats, "NOUN|Number=Plur"))
		if err != nil || got != expected {
			t.Errorf("got %q, %v; expected %q", got, err, expected)
		}
	}
}

func TestOverwritingOtherDataIsRejected(t *testing.T) {
	for _, test := range []struct{ name, text, expected string }{
		{"a.tsv", strings.Repeat("dog→_\n", 400) + "Rome→LOC\n", `line 401: the tag would overwrite "LOC" in column 2`},
		{"a.tsv", strings.Repeat("dog→Hund\n", 400) + "cat→Katze→check\n",
			`line 401: the tag would overwrite "check" in column 3`},
		{"a.txt", "The/der dog/Hund barks/bellt\n",
			`line 1: the suffix after / in tokens such as "The/der" is not in the model's tagset`},
	} {
		_, err := retagString(test.name, expandTabs(test.text), Options{}, newConstantTagging(tagset.LayerTag, "T"))
		expectError(t, err, test.expected)
	}
}
