package columns

import "testing"

func TestAppendSentenceWritesOneLinePerWord(t *testing.T) {
	for _, test := range []struct {
		words, tags []string
		expected    string
	}{
		{[]string{"a", "b"}, []string{"X", "Y"}, "prefix\na\tX\nb\tY\n\n"},
		{[]string{"a", "b"}, nil, "prefix\na\nb\n\n"},
		{nil, nil, "prefix\n\n"},
	} {
		if actual := string(AppendSentence([]byte("prefix\n"), test.words, test.tags)); actual != test.expected {
			t.Errorf("AppendSentence(%q, %q) = %q, expected %q", test.words, test.tags, actual, test.expected)
		}
	}
}
