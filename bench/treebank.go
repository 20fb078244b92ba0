package bench

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/corpus"
)

func isTreebank(path string) bool { return strings.HasPrefix(path, "ud:") }

var releaseNumberPattern = regexp.MustCompile(`\d+\.\d+`)

// describeSource appends the UD release that was read to source, unless source already contains it.
func describeSource(source string, c *corpus.Corpus) string {
	release := c.UDRelease()
	switch {
	case release == "" || slices.Contains(releaseNumberPattern.FindAllString(source, -1), release):
		return source
	case source == "":
		return "UD " + release
	}
	return source + " (read from UD " + release + ")"
}
