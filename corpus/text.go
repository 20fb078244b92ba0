package corpus

import (
	"iter"

	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/textfile"
)

// Text yields the words, in NFC, of each line of the unlabelled text in paths,
// and ends after an error. The slice is reused, and the words are substrings of
// the read buffer, so clone those that are retained. A line of over 100,000
// tokens is yielded in parts.
//
// Options.Format is "text" (one tokenised sentence per line), "leipzig" (a
// number and an untokenised sentence, in two cells), or empty for detection.
func Text(options Options, paths ...string) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		isActive := true
		for _, path := range paths {
			err := scanTextFile(path, options, func(words []string) bool {
				isActive = yield(words, nil)
				return isActive
			})
			if err != nil {
				yield(nil, err)
			}
			if err != nil || !isActive {
				return
			}
		}
	}
}

func scanTextFile(path string, options Options, yield func(words []string) bool) error {
	lines, err := textfile.Open(path, options.Encoding)
	if err != nil {
		return err
	}
	defer lines.Close()
	return format.ScanUnlabelled(lines, options.Format, yield)
}
