package bench

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tagbench/tagbench/bench/internal/studyfile"
	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/ud"
	"github.com/tagbench/tagbench/tagger"
)

// StudyReader reads study files.
type StudyReader struct {
	Catalog tagger.Catalog
	// DataDirectory, if set, is searched for relative paths before the study file's directory.
	DataDirectory string
	// CheckOutput, if set, rejects an output that cannot be generated.
	CheckOutput func(eval.Output) error
}

// Read reads and validates a study file. Its errors include the file and line.
func (r StudyReader) Read(path string) (*Study, error) {
	source, err := studyfile.ReadSource(path)
	if err != nil {
		return nil, err
	}
	return r.parseSource(source)
}

func (r StudyReader) parseSource(source studyfile.Source) (*Study, error) {
	defaults := DefaultProtocol()
	file, err := source.Parse(studyfile.Protocol{
		Split: string(defaults.Split), FoldCount: defaults.Folds, Seed: defaults.Seed, SeedCount: defaults.Seeds,
	})
	if err != nil {
		return nil, err
	}
	c := studyConverter{reader: r, studyDirectory: filepath.Dir(source.Path)}
	study := c.convertStudy(file)
	if err := cmp.Or(c.Err(), study.Validate(r.Catalog)); err != nil {
		return nil, source.LocateError(err)
	}
	return study, nil
}

// studyConverter converts a parsed file to a Study.
type studyConverter struct {
	studyfile.Converter
	reader         StudyReader
	studyDirectory string
}

func (c *studyConverter) convertStudy(file *studyfile.File) *Study {
	p := file.Protocol
	study := &Study{
		Title:    file.Title,
		Clusters: c.ToMap("clusters", file.Clusters),
		Vectors:  c.ToMap("vectors", file.Vectors),
		Protocol: Protocol{
			Split:       dataset.Split(p.Split),
			Tokens:      p.TokenCount,
			Folds:       p.FoldCount,
			RunFolds:    p.RunFoldCount,
			Seed:        p.Seed,
			Seeds:       p.SeedCount,
			Curve:       p.Curve,
			Granularity: c.ToList("protocol.granularity", p.Granularity),
		},
	}
	c.RecordError("protocol.tags", corpus.Options{Layer: p.Layer}.Validate())
	for i, table := range file.Corpora {
		table.Layer = cmp.Or(table.Layer, p.Layer)
		study.Corpora = append(study.Corpora, c.convertCorpus(formatTableKey("corpus", i), table))
	}
	for i, table := range file.Taggers {
		study.Taggers = append(study.Taggers, c.convertTagger(formatTableKey("tagger", i), table))
	}
	for i, t := range file.Outputs {
		output := eval.Output{
			Name: t.Name, Kind: t.Kind, Title: t.Title, Systems: t.Systems, ReferenceSystem: t.Against,
		}
		if c.reader.CheckOutput != nil {
			c.RecordError(formatTableKey("output", i), c.reader.CheckOutput(output))
		}
		study.Outputs = append(study.Outputs, output)
	}
	return study
}

func (c *studyConverter) convertTagger(key string, table studyfile.Tagger) Tagger {
	t := Tagger{
		Name:    table.Name,
		Kind:    cmp.Or(table.Kind, table.Name),
		Options: c.ToMap(key+".options", table.Options),
		Grid:    map[string][]string{},
	}
	for name, values := range iterateSortedEntries(table.Grid) {
		t.Grid[name] = c.ToList(key+".grid."+name, values)
	}
	return t
}

func (c *studyConverter) convertCorpus(key string, t studyfile.Corpus) Corpus {
	c.RecordError(key+".tags", corpus.Options{Layer: t.Layer}.Validate())
	c.RecordError(key+".format", corpus.Options{Format: t.Format}.Validate())
	c.RecordError(key+".encoding", corpus.Options{Encoding: t.Encoding}.Validate())
	columns := corpus.Columns{
		Word:     c.ToString(key+".columns.word", t.Columns.Word),
		Tag:      c.ToString(key+".columns.tag", t.Columns.Tag),
		UPOS:     c.ToString(key+".columns.upos", t.Columns.UPOS),
		Feats:    c.ToString(key+".columns.feats", t.Columns.Feats),
		Sentence: c.ToString(key+".columns.sentence", t.Columns.Sentence),
		Document: c.ToString(key+".columns.document", t.Columns.Document),
	}
	converted := Corpus{
		Name: t.Name,
		Path: c.resolvePath(t.Path),
		Read: corpus.Options{Format: t.Format, Encoding: t.Encoding, Layer: t.Layer, Sheet: t.Sheet, Columns: columns},

		Split:             dataset.Split(t.Split),
		Tokens:            t.TokenCount,
		Group:             t.Group,
		Source:            t.Source,
		Annotation:        t.Annotation,
		Reference:         t.Reference,
		ReferenceAccuracy: t.ReferenceAccuracy,
		Obtain:            t.Obtain,
		Coarse:            c.resolvePath(t.Coarse),
		Clusters:          c.resolvePath(t.Clusters),
		Vectors:           c.resolvePath(t.Vectors),
		Lexicon:           c.resolvePath(t.Lexicon),
	}
	for _, path := range c.ToList(key+".text", t.Text) {
		converted.Text = append(converted.Text, c.resolvePath(path))
	}
	return converted
}

// resolvePath expands "~/", and resolves a relative path against the data
// directory, unless the file exists only in the study file's directory.
func (c *studyConverter) resolvePath(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	if path == "" || isTreebank(path) || filepath.IsAbs(path) {
		return path
	}
	studyPath := ud.ResolveDirectory(filepath.Join(c.studyDirectory, path))
	dataPath := ud.ResolveDirectory(filepath.Join(c.reader.DataDirectory, path))
	if c.reader.DataDirectory == "" || isMissingFile(dataPath) && !isMissingFile(studyPath) {
		return studyPath
	}
	return dataPath
}
