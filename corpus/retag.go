package corpus

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/tagbench/tagbench/internal/format"
	"github.com/tagbench/tagbench/internal/nfc"
	"github.com/tagbench/tagbench/internal/table"
)

// Tagging adapts a trained tagger for Retag.
type Tagging struct {
	// Layer is the layer that the tagger was trained on, and Tags is its tagset.
	Layer string
	Tags  []string
	// IsKnownWord, if set, reports whether a word is in the training vocabulary.
	// Such a word is never rejected as a sentence, even if it contains spaces.
	IsKnownWord func(word string) bool
	// Tag returns one tag for each word.
	Tag func(sentences [][]string) ([][]string, error)
	// OnTagged, if set, is called after Tag with the sentences, their tags and each token's input line.
	OnTagged func(sentences, tags [][]string, lines []int) error
}

// The limits on a batch. It is large enough for a neural tagger to share computation between sentences.
const (
	maxBatchTokens   = 16_000
	maxBatchSegments = 4 * maxBatchTokens
	maxBatchBytes    = 16 << 20
)

// Retag copies r to w with new tags. name is the file name for detection and errors.
// In a line-based format, only the tags change. Word lists, plain text, workbooks
// and XML are written as word, tab and tag, in UTF-8.
//
// Only one batch of sentences is in memory at a time. When a read blocks, the
// pending sentences are tagged and written immediately.
func Retag(ctx context.Context, w io.Writer, r io.Reader, name string, options Options, tagging Tagging) error {
	_, err := RetagAs(ctx, w, "", r, name, options, tagging)
	return err
}

// RetagAs is like Retag, but writes the format that the extension of outputName selects, if
// any; it never compresses. In the input's own format, including workbooks and
// XML, only the tags change. Another format receives a table's other columns
// if it can represent them. The warnings name any input that the output omits.
func RetagAs(
	ctx context.Context, w io.Writer, outputName string, r io.Reader, name string, options Options, tagging Tagging,
) (warnings []error, err error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	config := options.newParserConfig()
	config.RequireTags = false
	config.Incremental = true
	config.IsKnownWord = tagging.IsKnownWord
	if config.Target, err = table.NewTarget(tagging.Layer, tagging.Tags); err != nil {
		return nil, err
	}
	t := &retagger{tagging: tagging}
	source := &idleFlushReader{ctx: ctx, source: r, flush: t.flushBatch}
	if t.reader, err = format.NewReader(source, name, config); err != nil {
		return nil, err
	}
	defer t.reader.Close()
	var dropped format.DroppedColumns
	if t.output, err = t.reader.NewOutput(w, outputName, &dropped); err != nil {
		return nil, err
	}
	defer t.output.Close()
	if err := t.reader.Scan(t.addSentence); err != nil {
		return nil, err
	}
	if err := t.flushBatch(); err != nil {
		return nil, err
	}
	return slices.Concat(dropped.ListWarnings(), listReaderWarnings(t.reader, name, true)), t.output.Finish()
}

// retagger tags the sentences of reader in batches, and writes them to output.
type retagger struct {
	tagging Tagging
	reader  *format.Reader
	output  format.Output
	batch   format.Batch
	// normalisedWords is the buffer for batch.Words in NFC.
	normalisedWords []string
}

func (t *retagger) addSentence(sentence *format.Sentence) error {
	batch := &t.batch
	// All sentences of a batch share one format, and the detected format can change from words to text.
	if batch.Format != t.reader.Format() {
		if err := t.flushBatch(); err != nil {
			return err
		}
	}
	batch.AddSentence(t.reader, sentence)
	if len(batch.Words) >= maxBatchTokens || len(batch.Source) >= maxBatchSegments || batch.ByteCount >= maxBatchBytes {
		return t.flushBatch()
	}
	return nil
}

func (t *retagger) flushBatch() error {
	batch := &t.batch
	if len(batch.Words)+len(batch.Source) == 0 {
		return nil
	}
	t.normalisedWords = t.normalisedWords[:0]
	for _, word := range batch.Words {
		t.normalisedWords = append(t.normalisedWords, nfc.NormaliseString(word))
	}
	sentences := make([][]string, len(batch.SentenceEnds))
	start := 0
	for i, end := range batch.SentenceEnds {
		sentences[i] = t.normalisedWords[start:end:end]
		start = end
	}
	predictions, err := t.tagging.Tag(sentences)
	if err == nil && t.tagging.OnTagged != nil {
		err = t.tagging.OnTagged(sentences, predictions, batch.Lines)
	}
	if err != nil {
		return err
	}
	for _, tags := range predictions {
		batch.Tags = append(batch.Tags, tags...)
	}
	defer batch.Reset()
	return t.output.WriteBatch(batch)
}

// idleFlushDelay is the timeout of a blocked read, after which the pending sentences are written.
const idleFlushDelay = 5 * time.Millisecond

// idleFlushReader calls flush when a read of source blocks for idleFlushDelay, and fails when ctx is done.
type idleFlushReader struct {
	ctx    context.Context
	source io.Reader
	flush  func() error
	// buffer is separate from the caller's, because a cancelled read may still write to it.
	buffer []byte
	err    error
}

func (r *idleFlushReader) Read(destination []byte) (int, error) {
	if r.err != nil {
		return 0, r.err
	}
	if len(r.buffer) < len(destination) {
		r.buffer = make([]byte, len(destination))
	}
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = r.source.Read(r.buffer[:len(destination)])
		done <- err
	}()
	idleTimer := time.NewTimer(idleFlushDelay)
	defer idleTimer.Stop()
	for r.err == nil {
		select {
		case r.err = <-done:
			return copy(destination, r.buffer[:n]), r.err
		case <-idleTimer.C:
			r.err = r.flush()
		case <-r.ctx.Done():
			r.err = r.ctx.Err()
		}
	}
	return 0, r.err
}
