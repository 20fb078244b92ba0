package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/tagsyntax"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// Read reads a corpus: a file, plain or gzipped, a directory of such files, or a
// treebank named as in "ud:Hungarian-Szeged@2.17:dev+test". Several sources
// are concatenated, and the corpus takes the name of the first source.
func Read(ctx context.Context, options Options, sources ...string) (*Corpus, error) {
	if len(sources) == 0 {
		return nil, errors.New("sources is empty; expected at least one file, directory or treebank name")
	}
	if err := options.Validate(); err != nil {
		return nil, err
	}
	b := newBuilder(GetSourceName(sources[0]))
	for _, source := range sources {
		files, warnings, err := listSourceFiles(ctx, source, options)
		if err != nil {
			return nil, err
		}
		b.readWarnings = append(b.readWarnings, warnings...)
		for _, file := range files {
			if err := b.readFile(ctx, file, options); err != nil {
				return nil, err
			}
		}
	}
	return b.buildCorpus(options)
}

func (b *builder) readFile(ctx context.Context, file File, options Options) error {
	source, err := os.Open(file.Path)
	if err != nil {
		return err
	}
	defer source.Close()
	return b.readStream(ctx, source, file, options)
}

// readStream adds the sentences of file, whose content is source.
func (b *builder) readStream(ctx context.Context, source io.Reader, file File, options Options) error {
	reader, err := format.NewReader(source, file.Path, options.newParserConfig())
	if err != nil {
		return err
	}
	defer reader.Close()
	file.format = reader.Format()
	file.Format = file.format.Name
	if options.KeepLines && file.format == format.CoNLLU {
		reader.KeepLines()
	}
	if options.KeepColumns {
		reader.KeepOtherColumns()
		if file.format.IsSpreadsheet {
			b.otherNames[file.Path] = reader.OtherNames()
		}
	}
	file.From = len(b.documentIDs)
	firstAnnotation := len(b.annotations)
	if err := b.addSentences(ctx, reader); err != nil {
		return err
	}
	file.To = len(b.documentIDs)
	file.annotationEnd = len(b.annotations)

	b.readWarnings = append(b.readWarnings, listReaderWarnings(reader, file.Path, file.From < file.To)...)
	switch {
	case file.From < file.To:
	case reader.LinkedFile() == "":
		return textfile.Errorf(file.Path, 0, "no tokens found when parsed as format %s", file.Format)
	case file.isListed:
		return nil // The directory listing already includes the linked files.
	default:
		return textfile.Errorf(file.Path, 0, "the sentences are in other files, such as %s; "+
			"specify those files or their directory", reader.LinkedFile())
	}
	if annotations := b.annotations[firstAnnotation:]; !reader.HasUPOSColumn() && !hasAnyValue(annotations, getUPOS) {
		file.hasSingleTag = deriveUPOS(annotations)
	}
	b.Files = append(b.Files, file)
	return b.checkMaskedText(file)
}

// listReaderWarnings returns the warnings of reader and, if includeLink is set, one about any linked file.
func listReaderWarnings(reader *format.Reader, path string, includeLink bool) []error {
	warnings := reader.Warnings()
	if includeLink && reader.LinkedFile() != "" {
		warnings = append(warnings, fmt.Errorf("%s links to other files, such as %s, which are read only if specified",
			path, reader.LinkedFile()))
	}
	return warnings
}

// deriveUPOS completes the annotations of a file with one part-of-speech column, and
// reports whether that is its only tag column. With a features column, the part of
// speech is also UPOS. Otherwise the tag is split into UPOS and FEATS if all tags are UD tags.
func deriveUPOS(annotations []tagset.Annotation) (hasSingleTag bool) {
	hasSingleTag = !hasAnyValue(annotations, getFeats)
	isUniversal := !slices.ContainsFunc(annotations, func(a tagset.Annotation) bool {
		return a.XPOS != tagset.Blank && !tagsyntax.IsUniversal(a.XPOS)
	})
	for i, annotation := range annotations {
		if !hasSingleTag {
			annotations[i].UPOS = annotation.XPOS
		} else if isUniversal {
			annotations[i] = tagset.ParseAnnotation(tagset.LayerAll, annotation.XPOS)
			annotations[i].XPOS = annotation.XPOS
		}
	}
	return hasSingleTag
}

// checkMaskedText rejects a treebank whose words are replaced with "_" for licensing reasons.
func (c *Corpus) checkMaskedText(file File) error {
	// Shorter runs may be horizontal rules of underscores.
	const (
		minSentenceCount = 3
		minTokenCount    = 10
	)
	maskID, found := c.words.ID(tagset.Blank)
	starts := c.sentenceStarts
	isMasked := func(sentence int) bool {
		wordIDs := c.wordIDs[starts[sentence]:starts[sentence+1]]
		return !slices.ContainsFunc(wordIDs, func(id int32) bool { return id != maskID })
	}
	for start := file.From; found && start < file.To; {
		end := start
		for end < file.To && isMasked(end) {
			end++
		}
		count := end - start
		if count == file.To-file.From || count >= minSentenceCount && starts[end]-starts[start] >= minTokenCount {
			extent := "from this line to the end of the file"
			if end < file.To {
				extent = fmt.Sprintf("of the next %d sentences", count)
			}
			return textfile.Errorf(file.Path, c.findLineNumber(int(starts[start])),
				"every FORM %s is _, so the text is masked; restore it as the corpus's README describes", extent)
		}
		start = end + 1
	}
	return nil
}
