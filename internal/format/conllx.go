package format

import "strings"

const conllxName = "conllx"

var conllxSchema = conllSchema{names: strings.Fields("ID FORM LEMMA CPOSTAG POSTAG FEATS HEAD DEPREL PHEAD PDEPREL")}

// conllxFormat is the format of the CoNLL-2006 and CoNLL-2007 shared tasks.
var conllxFormat = &Format{
	Name:                 conllxName,
	HasLayerColumns:      true,
	extensions:           []string{".conllx", ".conll06"},
	compatibleExtensions: append([]string{conllExtension}, tsvExtensions...),
	lines:                &lineSyntax{open: conllxSchema.open, rules: newCoNLLRules(conllxName)},
	encoder:              encoder{writeToken: writeCoNLLXToken},
	newEditor:            newLineEditor,
}

func writeCoNLLXToken(w *Writer) {
	row := conllxSchema.newRow(w)
	row[3] = w.getCoarsePOS()
	row[4] = w.getFinePOS()
	row[5] = w.token.Feats
	w.writeTokenRow('\t', row...)
}
