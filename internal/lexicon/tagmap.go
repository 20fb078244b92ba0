package lexicon

import (
	"strings"

	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/textfile"
)

// ReadTagMap reads a mapping from fine to coarse tags: one pair per line,
// separated by a tab or spaces.
func ReadTagMap(path, encoding string) (map[string]string, error) {
	lines, err := textfile.Open(path, encoding)
	if err != nil {
		return nil, err
	}
	defer lines.Close()
	return parseTagMap(lines)
}

func parseTagMap(lines *textfile.Lines) (map[string]string, error) {
	mapping := map[string]string{}
	for lines.Next() {
		line := nfc.NormaliseString(textfile.TrimPadding(lines.Text()))
		fields := strings.Split(line, "\t")
		if len(fields) != 2 {
			fields = textfile.SplitFields(line)
		}
		if line == "" || line[0] == '#' && len(fields) != 2 { // "#" is also a Penn tag.
			continue
		}
		if len(fields) != 2 {
			return nil, lines.Errorf("got %s, expected 2: a fine tag and its coarse tag",
				textfile.FormatCount(len(fields), "field"))
		}
		fine := textfile.TrimPadding(fields[0])
		coarse := textfile.TrimPadding(fields[1])
		if previous, found := mapping[fine]; found && previous != coarse {
			return nil, lines.Errorf("%q is mapped to both %q and %q; remove one mapping", fine, previous, coarse)
		}
		mapping[fine] = coarse
	}
	if err := lines.Err(); err != nil {
		return nil, err
	}
	if len(mapping) == 0 {
		return nil, textfile.Errorf(lines.Name(), 0,
			"tag map is empty; expected a fine tag and its coarse tag on each line")
	}
	return mapping, nil
}
