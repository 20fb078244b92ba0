// Package studyfile parses the TOML of a study file, and maps errors to its lines.
package studyfile

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tagbench/tagbench/internal/textfile"
)

// Value is a TOML value whose key allows several types. A Converter turns it into strings.
type Value = any

// File is the schema of a study file.
type File struct {
	Title    string           `toml:"title"`
	Protocol Protocol         `toml:"protocol"`
	Corpora  []Corpus         `toml:"corpus"`
	Taggers  []Tagger         `toml:"tagger"`
	Clusters map[string]Value `toml:"clusters"`
	Vectors  map[string]Value `toml:"vectors"`
	Outputs  []Output         `toml:"output"`
}

// Protocol is the [protocol] table.
type Protocol struct {
	Split        string `toml:"split"`
	TokenCount   *int   `toml:"tokens"`
	Layer        string `toml:"tags"`
	FoldCount    int    `toml:"folds"`
	RunFoldCount int    `toml:"run_folds"`
	Seed         uint64 `toml:"seed"`
	SeedCount    int    `toml:"seeds"`
	Curve        []int  `toml:"curve"`
	Granularity  Value  `toml:"granularity"`
}

// Corpus is a [[corpus]] table.
type Corpus struct {
	Name              string  `toml:"name"`
	Path              string  `toml:"path"`
	Layer             string  `toml:"tags"`
	Format            string  `toml:"format"`
	Encoding          string  `toml:"encoding"`
	Sheet             string  `toml:"sheet"`
	Columns           Columns `toml:"columns"`
	Split             string  `toml:"split"`
	TokenCount        *int    `toml:"tokens"`
	Group             string  `toml:"group"`
	Source            string  `toml:"source"`
	Annotation        string  `toml:"annotation"`
	Reference         string  `toml:"reference"`
	ReferenceAccuracy float64 `toml:"reference_accuracy"`
	Obtain            string  `toml:"obtain"`
	Coarse            string  `toml:"coarse"`
	Text              Value   `toml:"text"`
	Clusters          string  `toml:"clusters"`
	Vectors           string  `toml:"vectors"`
	Lexicon           string  `toml:"lexicon"`
}

// Columns is the columns table of a corpus. Each value is a column number or a header name.
type Columns struct {
	Word     Value `toml:"word"`
	Tag      Value `toml:"tag"`
	UPOS     Value `toml:"upos"`
	Feats    Value `toml:"feats"`
	Sentence Value `toml:"sentence"`
	Document Value `toml:"document"`
}

// Tagger is a [[tagger]] table.
type Tagger struct {
	Name    string           `toml:"name"`
	Kind    string           `toml:"kind"`
	Options map[string]Value `toml:"options"`
	Grid    map[string]Value `toml:"grid"`
}

// Output is an [[output]] table.
type Output struct {
	Name    string   `toml:"name"`
	Kind    string   `toml:"kind"`
	Title   string   `toml:"title"`
	Systems []string `toml:"systems"`
	Against string   `toml:"against"`
}

// Source is the text of a study file, with its path for error messages.
type Source struct {
	Path string
	Text []byte
}

// ReadSource reads the file at path as UTF-8 with normalised line endings.
func ReadSource(path string) (Source, error) {
	const maxBytes = 4 << 20
	lines, err := textfile.Open(path, "")
	if err != nil {
		return Source{}, err
	}
	defer lines.Close()
	var text []byte
	for lines.Next() {
		text = append(append(text, lines.Text()...), '\n')
		if len(text) > maxBytes {
			return Source{}, fmt.Errorf("%s exceeds the study file size limit of %d MiB", path, maxBytes>>20)
		}
	}
	return Source{Path: path, Text: text}, lines.Err()
}

// Parse decodes the source. Keys that [protocol] omits take their values from defaults.
// The error is a *textfile.Error.
func (s Source) Parse(defaults Protocol) (*File, error) {
	file := &File{Protocol: defaults}
	if err := toml.NewDecoder(bytes.NewReader(s.Text)).DisallowUnknownFields().Decode(file); err != nil {
		return nil, s.translateDecodeError(err)
	}
	return file, nil
}

// Converter converts values to strings, and records the first error under its key.
type Converter struct{ err error }

// Err returns the first recorded error, or nil.
func (c *Converter) Err() error { return c.err }

// RecordError records err for key, unless err is nil or an error is already recorded.
func (c *Converter) RecordError(key string, err error) {
	if c.err == nil && err != nil {
		c.err = WrapError(key, err)
	}
}

// ToString formats value as an option value. The items of an array are joined by commas.
func (c *Converter) ToString(key string, value Value) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case string, int64, bool:
		return fmt.Sprint(value)
	case []Value:
		return strings.Join(c.ToList(key, value), ",")
	}
	c.RecordError(key, fmt.Errorf("invalid value %v, expected a quoted string, a number or a boolean", value))
	return ""
}

// ToList formats each item of an array. A scalar is a list of one item.
func (c *Converter) ToList(key string, value Value) []string {
	items, isArray := value.([]Value)
	if !isArray && value != nil {
		items = []Value{value}
	}
	var list []string
	for _, item := range items {
		list = append(list, c.ToString(key, item))
	}
	return list
}

// ToMap formats each value of the table at key.
func (c *Converter) ToMap(key string, table map[string]Value) map[string]string {
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		values[name] = c.ToString(key+"."+name, table[name])
	}
	return values
}
