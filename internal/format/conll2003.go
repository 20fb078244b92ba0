package format

// documentMarker is the word that precedes each document in CoNLL-2003.
const documentMarker = "-DOCSTART-"

// conll2003Format is conll2000Format with a column of entity tags and with document markers.
var conll2003Format = &Format{
	Name:                 "conll2003",
	extensions:           []string{".conll03", ".conll2003"},
	compatibleExtensions: []string{conllExtension},
	lines: &lineSyntax{
		open: delimitedSyntax{separators: " "}.open,
		rules: detectionRules{
			byAlignment: newRule(func(s *sample) bool { return s.hasChunkColumns() && s.findAlignedWidth() > 3 }),
		},
	},
	encoder:   encoder{writeToken: writeCoNLL2003Token},
	newEditor: newLineEditor,
}

func writeCoNLL2003Token(w *Writer) {
	if w.startsDocument && w.position == 1 {
		w.buffer.WriteString(documentMarker + " -X- -X- O\n\n")
	}
	w.writeTokenRow(' ', w.token.Word, w.tag, "O", "O")
}
