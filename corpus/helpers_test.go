package corpus

import (
	"bytes"
	"compress/gzip"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/hint"
)

// readString reads text as the content of a file with the given name.
func readString(name, text string, options Options) (*Corpus, error) {
	b := newBuilder(name)
	if err := b.readStream(context.Background(), strings.NewReader(text), File{Path: name}, options); err != nil {
		return nil, err
	}
	return b.buildCorpus(options)
}

// formatSentences formats sentences as "word/TAG word/TAG ¶ word/TAG", with § between documents.
func formatSentences(sentences []dataset.Sentence) string {
	var items []string
	for i, sentence := range sentences {
		if i > 0 && sentence.Document != sentences[i-1].Document {
			items = append(items, "§")
		} else if i > 0 {
			items = append(items, "¶")
		}
		for j, word := range sentence.Words {
			items = append(items, word+"/"+sentence.Tags[j])
		}
	}
	return strings.Join(items, " ")
}

// expandTabs replaces each arrow with a tab.
func expandTabs(text string) string { return strings.ReplaceAll(text, "→", "\t") }

// buildCoNLLU expands lines of "ID FORM UPOS XPOS FEATS" to ten columns.
func buildCoNLLU(lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		if fields := strings.Fields(line); len(fields) == 5 && line[0] != '#' {
			line = strings.Join([]string{fields[0], fields[1], "_", fields[2], fields[3], fields[4], "_", "_", "_",
				"_"}, "\t")
		}
		text.WriteString(line + "\n")
	}
	return text.String()
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	directory := t.TempDir()
	for name, text := range files {
		path := filepath.Join(directory, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

func compressGzip(text string) string {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, _ = w.Write([]byte(text))
	w.Close()
	return compressed.String()
}

// formatError returns the message of err with its options as command-line flags.
func formatError(err error) string {
	return hint.FormatError(err, func(option hint.Option) string {
		return strings.TrimSpace("--" + option.Name + " " + option.Value)
	})
}

func expectError(t *testing.T, err error, substrings ...string) {
	t.Helper()
	for _, substring := range substrings {
		if err == nil || !strings.Contains(formatError(err), substring) {
			t.Errorf("got error %v, expected substring %q", err, substring)
		}
	}
}

// newConstantTagging returns a tagger that assigns tag to every word.
func newConstantTagging(layer, tag string) Tagging {
	return Tagging{Layer: layer, Tags: []string{tag}, Tag: func(sentences [][]string) ([][]string, error) {
		tags := make([][]string, len(sentences))
		for i, words := range sentences {
			tags[i] = slices.Repeat([]string{tag}, len(words))
		}
		return tags, nil
	}}
}

func retagString(name, text string, options Options, tagging Tagging) (string, error) {
	var out strings.Builder
	err := Retag(context.Background(), &out, strings.NewReader(text), name, options, tagging)
	return out.String(), err
}

func writeFile(t *testing.T, text string) string {
	return filepath.Join(writeFiles(t, map[string]string{"file": expandTabs(text)}), "file")
}
