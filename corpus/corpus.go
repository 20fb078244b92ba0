// Package corpus reads, checks, converts and retags tagged text in many file formats.
package corpus

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/internal/ud"
	"github.com/tagbench/tagbench/tagset"
)

// Sentence is the type of a corpus's sentences.
type Sentence = dataset.Sentence

// Vocabulary is the type of a corpus's indexed words and tags.
type Vocabulary = dataset.Vocabulary

// Part is the role of a file in an official split.
type Part string

// The parts of an official split.
const (
	Train Part = "train"
	Dev   Part = "dev"
	Test  Part = "test"
)

// File is one of the files that a corpus was read from.
type File struct {
	Path, Format string
	// Part is inferred from the file name. It may be empty.
	Part Part
	// The file contains Corpus.Sentences[From:To].
	From, To int

	format       *format.Format
	hasSingleTag bool // The file has one tag column.
	isListed     bool // The file was found by listing a directory.
	// annotationEnd is the end of this file's range in Corpus.annotations.
	annotationEnd int
}

// Corpus is tagged text, with the tags of one layer.
type Corpus struct {
	// Name is the stem of the file, or the name of the directory or treebank.
	Name string
	// Layer is the layer of the tags, never empty or "finest".
	Layer     string
	Sentences []dataset.Sentence
	Files     []File

	words          *dataset.Vocabulary
	wordIDs        []int32 // Each token's ID in words.
	sentenceStarts []int32 // Sentence i spans tokens [sentenceStarts[i], sentenceStarts[i+1]).

	annotations      []tagset.Annotation // The distinct annotations of each file, in file order.
	annotationCounts []int               // The token count of each annotation.
	annotationIDs    []int32             // Each token's index in annotations.
	lineDeltas       []byte              // Each token's line number minus the previous token's, as varints.
	// originalWords maps a token index to the word as in the file, if that is not in NFC.
	originalWords map[int]string
	// otherCells stores a spreadsheet's other columns by token index, if Options.KeepColumns is set.
	otherCells map[int][]string
	// otherNames maps a file path to the column names of otherCells.
	otherNames map[string][]string
	// droppedColumns records the other columns of files that are not spreadsheets.
	droppedColumns format.DroppedColumns
	sourceText     []byte // The CoNLL-U lines, if Options.KeepLines is set.
	readWarnings   []error
}

// Paths returns the paths of the files that were read.
func (c *Corpus) Paths() []string {
	paths := make([]string, len(c.Files))
	for i, file := range c.Files {
		paths[i] = file.Path
	}
	return paths
}

// Annotations returns the UPOS, XPOS and FEATS of every token, in corpus order.
func (c *Corpus) Annotations() []tagset.Annotation {
	annotations := make([]tagset.Annotation, len(c.annotationIDs))
	for i, id := range c.annotationIDs {
		annotations[i] = c.annotations[id]
	}
	return annotations
}

// Index returns the result of dataset.Index for the sentences read, without hashing each token.
// The result shares memory with the corpus.
func (c *Corpus) Index() *dataset.Indexed {
	tags, tagIDByAnnotation := c.countTags()
	tagIDs := make([]int32, len(c.annotationIDs))
	for i, id := range c.annotationIDs {
		tagIDs[i] = tagIDByAnnotation[id]
	}
	return &dataset.Indexed{Words: c.words, Tags: tags, WordIDs: c.wordIDs, TagIDs: tagIDs, Starts: c.sentenceStarts}
}

// PartIndices returns the indices of the sentences in the files of part.
func (c *Corpus) PartIndices(part Part) []int {
	var indices []int
	for _, file := range c.Files {
		for i := file.From; i < file.To && file.Part == part; i++ {
			indices = append(indices, i)
		}
	}
	return indices
}

// OfficialSplit returns the split that the file names define. Its Dev may be empty.
func (c *Corpus) OfficialSplit() (dataset.Fold, error) {
	fold := dataset.Fold{Train: c.PartIndices(Train), Dev: c.PartIndices(Dev), Test: c.PartIndices(Test)}
	if len(fold.Train) == 0 || len(fold.Test) == 0 {
		return dataset.Fold{}, hint.Errorf("%s has no official split, which requires a directory with "+
			"\"train\" in one file name and \"test\" in another; use %v",
			c.Name, hint.Option{Name: "split", Value: "cv"})
	}
	for _, file := range c.Files {
		if file.Part == "" {
			return dataset.Fold{}, textfile.Errorf(file.Path, 0,
				"the official split requires train, dev or test in the file name; rename or move the file")
		}
	}
	return fold, nil
}

// Position returns the file and line of a word, given the indices of its sentence and
// of the word in it. It takes time linear in the corpus size, and is meant for messages.
func (c *Corpus) Position(sentenceIndex, wordIndex int) string {
	fileIndex := slices.IndexFunc(c.Files, func(file File) bool { return sentenceIndex < file.To })
	line := c.findLineNumber(int(c.sentenceStarts[sentenceIndex]) + wordIndex)
	return fmt.Sprintf("%s line %d", c.Files[fileIndex].Path, line)
}

func (c *Corpus) findLineNumber(tokenIndex int) int {
	line := 0
	deltas := c.lineDeltas
	for range tokenIndex + 1 {
		delta, size := binary.Varint(deltas)
		line += int(delta)
		deltas = deltas[size:]
	}
	return line
}

// UDRelease returns the Universal Dependencies release of all files of the
// corpus, according to their directory names, or "" if it is unknown or not unique.
func (c *Corpus) UDRelease() string {
	var releases []string
	for _, file := range c.Files {
		releases = append(releases, ud.IdentifyRelease(filepath.Dir(filepath.Dir(file.Path))))
	}
	releases = slices.Compact(releases)
	if len(releases) != 1 {
		return ""
	}
	return releases[0]
}

// allFilesSatisfy reports whether predicate is true for every file.
func (c *Corpus) allFilesSatisfy(predicate func(File) bool) bool {
	return !slices.ContainsFunc(c.Files, func(file File) bool { return !predicate(file) })
}
