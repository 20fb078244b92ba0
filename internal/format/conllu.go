package format

import (
	"fmt"
	"strings"

	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

const conlluName = "conllu"

var conlluSchema = conllSchema{
	names:            strings.Fields("ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"),
	requiresAllCells: true,
}

// CoNLLU is the format of Universal Dependencies, including CoNLL-U Plus.
var CoNLLU = &Format{
	Name:                 conlluName,
	HasOtherColumns:      true,
	HasLayerColumns:      true,
	extensions:           []string{".conllu"},
	genericExtensions:    []string{conllExtension},
	compatibleExtensions: tsvExtensions,
	lines:                &lineSyntax{open: conlluSchema.open, rules: newCoNLLRules(conlluName)},
	encoder:              encoder{writeToken: writeCoNLLUToken},
	newEditor:            newLineEditor,
}

// conlluColumns maps the normalised names of other columns to CoNLL-U fields. The remaining columns go to MISC.
var conlluColumns = map[string]int{
	"lemma": 2, "upos": 3, "cpostag": 3, "xpos": 4, "postag": 4, "feats": 5, "head": 6, "deprel": 7, "deps": 8,
}

func writeCoNLLUToken(w *Writer) {
	if w.position == 1 {
		if w.startsDocument {
			w.buffer.WriteString("# newdoc\n")
		}
		fmt.Fprintf(&w.buffer, "# sent_id = %d\n", w.sentenceNumber)
	}
	row := conlluSchema.newRow(w)
	row[3] = w.token.UPOS
	row[4] = w.token.XPOS
	row[5] = w.token.Feats
	var misc []string
	for i, cell := range w.token.OtherCells {
		name := table.NormaliseName(w.otherNames[i])
		column, hasColumn := conlluColumns[name]
		switch {
		case table.IsBlankCell(cell):
		case name == "misc":
			misc = append(misc, cell)
		case hasColumn && row[column] == tagset.Blank && (name != "head" || textfile.IsDigits(cell)):
			row[column] = cell
		default:
			misc = append(misc, formatIdentifier(w.otherNames[i])+"="+strings.ReplaceAll(cell, "|", `\p`))
		}
	}
	row[len(row)-1] = table.NormaliseBlank(strings.Join(misc, "|"))
	w.writeTokenRow('\t', row...)
}
