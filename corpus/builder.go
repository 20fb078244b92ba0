package corpus

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/tagsyntax"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// builder accumulates a corpus as integer IDs, which the garbage collector need not scan.
type builder struct {
	*Corpus
	// annotationIDByKey indexes the annotations of the current file.
	annotationIDByKey map[string]int32
	keyBuffer         []byte
	// arena stores copies of words and tags, so that the read buffers can be freed.
	arena       strings.Builder
	documentIDs []int32 // Indexed by sentence.
	documentID  int32
	lastLine    int
}

func newBuilder(name string) *builder {
	return &builder{Corpus: &Corpus{
		Name:           name,
		words:          &dataset.Vocabulary{},
		sentenceStarts: []int32{0},
		originalWords:  map[int]string{},
		otherCells:     map[int][]string{},
		otherNames:     map[string][]string{},
	}}
}

// addSentences adds the sentences of one file, which starts a document.
func (b *builder) addSentences(ctx context.Context, reader *format.Reader) error {
	b.annotationIDByKey = map[string]int32{}
	// The previous file may lack the blank line after its last sentence.
	for b.sourceText != nil && !bytes.HasSuffix(b.sourceText, []byte("\n\n")) &&
		!bytes.HasSuffix(b.sourceText, []byte("\n\r\n")) {
		b.sourceText = append(b.sourceText, '\n')
	}
	startsDocument := true
	return reader.Scan(func(sentence *format.Sentence) error {
		startsDocument = startsDocument || sentence.StartsDocument
		if len(sentence.Tokens) > 0 {
			if startsDocument && len(b.documentIDs) > 0 {
				b.documentID++
			}
			startsDocument = false
			if reader.OtherNames() != nil {
				b.addOtherCells(reader, sentence.Tokens)
			}
			b.addSentence(sentence.Tokens)
		}
		for _, segment := range sentence.Source {
			b.sourceText = append(b.sourceText, segment.Text...)
		}
		return ctx.Err()
	})
}

// addOtherCells stores the other cells of a spreadsheet. For other formats it records only the non-blank columns.
func (b *builder) addOtherCells(reader *format.Reader, tokens []format.Token) {
	for i := range tokens {
		if reader.Format().IsSpreadsheet {
			b.otherCells[len(b.wordIDs)+i] = tokens[i].OtherCells
		} else {
			b.droppedColumns.AddCells(reader.OtherNames(), tokens[i].OtherCells)
		}
	}
}

func (b *builder) addSentence(tokens []format.Token) {
	b.wordIDs = growCapacity(b.wordIDs, len(tokens))
	b.annotationIDs = growCapacity(b.annotationIDs, len(tokens))
	b.lineDeltas = growCapacity(b.lineDeltas, len(tokens))
	for i := range tokens {
		token := &tokens[i]
		wordID, isKnown := b.words.ID(token.Word) // A word that is already in the vocabulary is in NFC.
		if isKnown {
			b.words.Counts[wordID]++
		} else if normalised := nfc.NormaliseString(token.Word); normalised == token.Word {
			wordID = b.words.Add(b.copyString(normalised))
		} else {
			wordID = b.words.Add(normalised)
			b.originalWords[len(b.wordIDs)] = b.copyString(token.Word)
		}
		annotationID := b.internAnnotation(&token.Annotation)
		b.annotationCounts[annotationID]++
		b.wordIDs = append(b.wordIDs, wordID)
		b.annotationIDs = append(b.annotationIDs, annotationID)
		b.lineDeltas = binary.AppendVarint(b.lineDeltas, int64(token.Line-b.lastLine))
		b.lastLine = token.Line
	}
	b.sentenceStarts = append(b.sentenceStarts, int32(len(b.wordIDs)))
	b.documentIDs = append(b.documentIDs, b.documentID)
}

// growCapacity reserves count more items by doubling, which copies less in total than append's growth factor.
func growCapacity[T int32 | byte](items []T, count int) []T {
	if len(items)+count <= cap(items) {
		return items
	}
	return slices.Grow(items, len(items)+count)
}

// copyString copies text into the arena.
func (b *builder) copyString(text string) string {
	if b.arena.Cap()-b.arena.Len() < len(text) {
		b.arena = strings.Builder{}
		b.arena.Grow(max(len(text), textfile.ChunkBytes))
	}
	start := b.arena.Len()
	b.arena.WriteString(text)
	return b.arena.String()[start:]
}

// copyTag copies tag in NFC, without surrounding whitespace such as pasted no-break spaces.
func (b *builder) copyTag(tag string) string {
	return b.copyString(table.NormaliseBlank(strings.TrimSpace(nfc.NormaliseString(tag))))
}

// internAnnotation returns the index of a in annotations, and adds it if it is new in the current file.
func (b *builder) internAnnotation(a *tagset.Annotation) int32 {
	if a.UPOS == tagset.Blank && a.Feats == tagset.Blank {
		if id, found := b.annotationIDByKey[a.XPOS]; found {
			return id
		}
		b.keyBuffer = append(b.keyBuffer[:0], a.XPOS...)
	} else {
		b.keyBuffer = append(append(b.keyBuffer[:0], a.XPOS...), 0)
		b.keyBuffer = append(append(b.keyBuffer, a.UPOS...), 0)
		b.keyBuffer = append(b.keyBuffer, a.Feats...)
	}
	id, found := b.annotationIDByKey[string(b.keyBuffer)]
	if !found {
		id = int32(len(b.annotations))
		b.annotationIDByKey[string(b.keyBuffer)] = id
		b.annotations = append(b.annotations, tagset.Annotation{
			UPOS:  b.copyTag(a.UPOS),
			XPOS:  b.copyTag(a.XPOS),
			Feats: b.copyTag(tagsyntax.TrimFeatures(a.Feats)),
		})
		b.annotationCounts = append(b.annotationCounts, 0)
	}
	return id
}

// buildCorpus returns the corpus, with the tags of options.Layer.
func (b *builder) buildCorpus(options Options) (*Corpus, error) {
	if !options.IndexOnly {
		words := make([]string, len(b.wordIDs))
		for i, id := range b.wordIDs {
			words[i] = b.words.Items[id]
		}
		b.Sentences = make([]dataset.Sentence, len(b.documentIDs))
		for i, documentID := range b.documentIDs {
			end := b.sentenceStarts[i+1]
			b.Sentences[i] = dataset.Sentence{Words: words[b.sentenceStarts[i]:end:end], Document: int(documentID)}
		}
	}
	layerName := options.Layer
	// A study applies one layer to all its corpora, including those with a single tag column.
	requested, _ := tagset.ParseLayer(layerName)
	if b.hasSingleTag() && requested.UPOS && requested.FeatureNames == nil &&
		(requested.XPOS || b.findFileWithout(getUPOS) != nil) {
		b.readWarnings = append(b.readWarnings,
			fmt.Errorf("layer %s is unavailable; using the single tag column", requested.Name()))
		layerName = tagset.LayerTag
	}
	if err := b.checkFeatureNames(layerName); err != nil {
		return nil, err
	}
	if err := b.setLayer(layerName); err != nil {
		return nil, err
	}
	return b.Corpus, nil
}
