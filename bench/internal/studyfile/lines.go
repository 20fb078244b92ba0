package studyfile

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// findLine returns the line of a dotted key in a valid TOML document, or else
// that of the innermost table that encloses the key, or else 0.
func findLine(text []byte, key string) int {
	index := offsetIndex{offsets: map[string]uint32{}, tableCounts: map[string]int{}}
	var parser unstable.Parser
	parser.Reset(text)
	table := ""
	for parser.NextExpression() {
		node := parser.Expression()
		switch node.Kind {
		case unstable.Table, unstable.ArrayTable:
			table = index.addKey("", node)
		case unstable.KeyValue:
			index.addValue(index.addKey(table, node), node.Value())
		}
	}
	for path := "." + strings.ToLower(key); path != ""; path = path[:strings.LastIndex(path, ".")] {
		if offset, found := index.offsets[path]; found {
			return 1 + bytes.Count(text[:offset], []byte("\n"))
		}
	}
	return 0
}

// offsetIndex maps each key path of a document to the byte offset of its first occurrence.
type offsetIndex struct {
	offsets map[string]uint32
	// tableCounts is the current length of each array of tables.
	tableCounts map[string]int
}

// addKey indexes the key of node below path, and returns its full path.
func (x offsetIndex) addKey(path string, node *unstable.Node) string {
	for parts := node.Key(); parts.Next(); {
		path += "." + strings.ToLower(string(parts.Node().Data))
		if node.Kind == unstable.ArrayTable && parts.IsLast() {
			x.tableCounts[path]++
		}
		if count := x.tableCounts[path]; count > 0 {
			path += "." + strconv.Itoa(count-1)
		}
		if _, found := x.offsets[path]; !found {
			x.offsets[path] = parts.Node().Raw.Offset
		}
	}
	return path
}

// addValue indexes the keys nested in the value at path.
func (x offsetIndex) addValue(path string, node *unstable.Node) {
	children := node.Children()
	for i := 0; children.Next(); i++ {
		child := children.Node()
		switch node.Kind {
		case unstable.Array:
			x.addValue(path+"."+strconv.Itoa(i), child)
		case unstable.InlineTable:
			x.addValue(x.addKey(path, child), child.Value())
		}
	}
}
