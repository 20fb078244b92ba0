package format

// Batch accumulates sentences for an Output.
type Batch struct {
	// Words, Lines and Tags contain one item per token. The caller fills Tags before Output.WriteBatch.
	Words []string
	Lines []int
	Tags  []string
	// SentenceEnds contains the exclusive end token index of each sentence.
	SentenceEnds []int
	Source       []Segment
	// ByteCount is the total length of Words and Source.
	ByteCount int
	// Format is the format in which the sentences were parsed.
	Format *Format

	otherCells     [][]string
	startsDocument []bool // Indexed by sentence.
	// isDocumentPending is set if the next non-empty sentence starts a document.
	isDocumentPending bool
}

// AddSentence copies a sentence of r into b.
func (b *Batch) AddSentence(r *Reader, sentence *Sentence) {
	b.Format = r.format
	for i := range sentence.Tokens {
		token := &sentence.Tokens[i]
		b.Words = append(b.Words, token.Word)
		b.Lines = append(b.Lines, token.Line)
		b.ByteCount += len(token.Word)
		if r.otherNames != nil {
			b.otherCells = append(b.otherCells, token.OtherCells)
		}
	}
	b.isDocumentPending = b.isDocumentPending || sentence.StartsDocument
	if len(sentence.Tokens) > 0 {
		b.SentenceEnds = append(b.SentenceEnds, len(b.Words))
		b.startsDocument = append(b.startsDocument, b.isDocumentPending)
		b.isDocumentPending = false
	}
	b.Source = append(b.Source, sentence.Source...)
	for _, segment := range sentence.Source {
		b.ByteCount += len(segment.Text)
	}
}

// Reset empties b and keeps its buffers.
func (b *Batch) Reset() {
	b.Words = b.Words[:0]
	b.Lines = b.Lines[:0]
	b.Tags = b.Tags[:0]
	b.SentenceEnds = b.SentenceEnds[:0]
	b.Source = b.Source[:0]
	b.ByteCount = 0
	b.otherCells = b.otherCells[:0]
	b.startsDocument = b.startsDocument[:0]
}
