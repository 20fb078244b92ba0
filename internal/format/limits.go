package format

// The limits that apply to every format. Real corpora are far below them.
const (
	// MaxWordBytes applies to each word and to each component of a tag.
	MaxWordBytes      = 10_000
	MaxSentenceTokens = 100_000
	// maxSentenceLines bounds the source lines of a sentence, including markup and comments.
	maxSentenceLines = 10 * MaxSentenceTokens
	// maxRecordBytes applies to a Leipzig line, a token of unlabelled text and a multi-line CSV row.
	maxRecordBytes = 1 << 20
)
