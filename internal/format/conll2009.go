package format

import (
	"cmp"
	"strings"
)

const conll2009Name = "conll2009"

var conll2009Schema = conllSchema{
	names: strings.Fields("ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED"),
	// Each predicate adds a column.
	allowsExtraColumns: true,
	allowsIDPrefix:     true,
}

// conll2009Format is the format of the CoNLL-2009 shared task, with gold and predicted columns.
var conll2009Format = &Format{
	Name:                 conll2009Name,
	HasLayerColumns:      true,
	extensions:           []string{".conll09", ".conll2009"},
	compatibleExtensions: append([]string{conllExtension}, tsvExtensions...),
	lines:                &lineSyntax{open: openCoNLL2009, rules: newCoNLLRules(conll2009Name)},
	encoder:              encoder{writeToken: writeCoNLL2009Token},
	newEditor:            newLineEditor,
}

// openCoNLL2009 selects PPOS and PFEAT for predictions. Inference by name
// would select PRED, which contains predicates.
func openCoNLL2009(r *Reader, head []string) (lineParser, error) {
	query := &r.config.Query
	switch {
	case query.Target != nil && query.Selectors.Tag == "":
		query.Selectors.Tag = "PPOS"
		query.Selectors.Feats = cmp.Or(query.Selectors.Feats, "PFEAT")
	case query.Target == nil && query.Predicted:
		query.Selectors.Tag = "PPOS"
		query.Selectors.UPOS = ""
		query.Selectors.Feats = "PFEAT"
		query.Predicted = false
	}
	return conll2009Schema.open(r, head)
}

func writeCoNLL2009Token(w *Writer) {
	row := conll2009Schema.newRow(w)
	posColumn := 4
	if w.isPredicted {
		posColumn++
	}
	row[posColumn] = w.getCoarsePOS()
	row[posColumn+2] = w.token.Feats
	w.writeTokenRow('\t', row...)
}
