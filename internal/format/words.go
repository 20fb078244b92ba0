package format

import (
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/textfile"
)

const wordsName = "words"

// wordsFormat has one untagged word per line.
var wordsFormat = &Format{
	Name:                 wordsName,
	IsUntagged:           true,
	compatibleExtensions: tsvExtensions,
	lines:                &lineSyntax{open: openWordList, rules: detectionRules{byDefault: matchWordList}},
	encoder:              encoder{writeToken: func(w *Writer) { w.writeTokenRow('\t', w.token.Word) }},
}

func matchWordList(s *sample) (bool, error) {
	if s.config.RequireTags || isTokenisedText(s.head) {
		return false, nil
	}
	if s.measureWideRows(3) > 0.5 || s.measureWideRows(2) >= 0.9 && len(s.lines) > 3 {
		return false, hint.Errorf("ambiguous format: the lines contain spaces; use %v for one sentence per line, "+
			"%v for one word per line, or %v for space-separated columns",
			suggestFormat(textName), suggestFormat(wordsName), suggestFormat(conll2000Name))
	}
	return true, nil
}

// wordListParser parses wordsFormat. If that format was detected rather than
// specified, a later tokenised sentence can switch it to textFormat.
type wordListParser struct {
	*delimitedParser
	// mayBeText is set while every sentence has had one word, so that
	// wordsFormat and textFormat parse the input identically.
	mayBeText bool
	// text parses the lines after the switch.
	text *inlineParser
}

func openWordList(r *Reader, head []string) (lineParser, error) {
	if err := r.checkTagsOptional(); err != nil {
		return nil, err
	}
	rows, err := newRowParser(r, table.Dialect{Separator: '\t'}, table.Layout{Width: 1})
	if err != nil {
		return nil, err
	}
	rows.unverifiedColumn = table.Absent // Any line with a tab is an error.
	if r.config.Format == wordsName {
		rows.guard = nil
	}
	if rows.guard != nil {
		rows.guard.isTokenised = hasPunctuationRows(head)
		rows.guard.isWordList = true
	}
	delimited := &delimitedParser{rowParser: rows, isWordList: true, hasFastPath: true}
	return &wordListParser{delimitedParser: delimited, mayBeText: rows.guard != nil}, nil
}

func (p *wordListParser) parseLine(lines *textfile.Lines) (bool, error) {
	if p.text != nil {
		return p.text.parseLine(lines)
	}
	line := lines.Text()
	if p.mayBeText && len(p.reader.sentence.Tokens) > 0 && !textfile.IsBlank(line) {
		p.mayBeText = false
	}
	if !p.mayBeText || !isTokenisedSentence(line) || textfile.HasInnerTab(line) {
		return p.delimitedParser.parseLine(lines)
	}
	p.reader.format = textFormat
	p.text = &inlineParser{reader: p.reader}
	return p.text.parseLine(lines)
}
