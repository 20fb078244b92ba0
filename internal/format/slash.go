package format

import "github.com/tagbench/tagbench/internal/hint"

const slashName = "slash"

// slashFormat has one sentence per line, as word/TAG tokens.
var slashFormat = newInlineFormat(slashName, '/', matchSlashTags)

func matchSlashTags(s *sample) (bool, error) {
	matches := s.hasInlineTags('/')
	if matches && s.hasInlineTags('_') {
		return false, hint.Errorf("ambiguous format: tokens match both word/TAG and word_TAG; use %v or %v",
			suggestFormat(slashName), suggestFormat(underscoreName))
	}
	return matches, nil
}
