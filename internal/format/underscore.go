package format

const underscoreName = "underscore"

// underscoreFormat has one sentence per line, as word_TAG tokens.
var underscoreFormat = newInlineFormat(underscoreName, '_', newRule(func(s *sample) bool {
	return s.hasInlineTags('_')
}))
