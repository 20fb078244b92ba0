package ud_test

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/internal/ud"
)

const (
	rootVariable   = "TAGBENCH_UD"
	cacheVariable  = "TAGBENCH_CACHE"
	serverVariable = "TAGBENCH_UD_SERVER"
)

// buildCoNLLU returns a CoNLL-U file with one token, word, whose UPOS is X.
func buildCoNLLU(word string) string { return "1\t" + word + "\t_\tX\t_\t_\t_\t_\t_\t_\n" }

// formatDocuments formats each one-sentence document as word/TAG, with § between documents.
func formatDocuments(sentences []corpus.Sentence) string {
	var items []string
	for i, sentence := range sentences {
		if i > 0 && sentence.Document != sentences[i-1].Document {
			items = append(items, "§")
		}
		items = append(items, strings.Join(sentence.Words, " ")+"/"+strings.Join(sentence.Tags, " "))
	}
	return strings.Join(items, " ")
}

func expectError(t *testing.T, err error, substrings ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("got no error, expected %q", substrings)
		return
	}
	expectSubstrings(t, err.Error(), substrings...)
}

// buildArchive returns the gzipped tar archive of a repository.
func buildArchive(files map[string]string) string {
	var archive strings.Builder
	compressor := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressor)
	for name, text := range files {
		_ = w.WriteHeader(&tar.Header{Name: "UD_X-Big-r2.5/" + name, Size: int64(len(text))})
		_, _ = io.WriteString(w, text)
	}
	w.Close()
	compressor.Close()
	return archive.String()
}

// startMirror directs downloads to a loopback server and an empty cache.
func startMirror(t *testing.T, handler http.HandlerFunc) (server *httptest.Server, cache string) {
	server = httptest.NewServer(handler)
	t.Cleanup(server.Close)
	cache = t.TempDir()
	t.Setenv(serverVariable, server.URL)
	t.Setenv(cacheVariable, cache)
	t.Setenv(rootVariable, "")
	return server, cache
}

// serveTreebanks mocks the UD repositories. It returns the cache directory and the request counter.
func serveTreebanks(t *testing.T) (*httptest.Server, string, *atomic.Int32) {
	compressed := buildArchive(map[string]string{
		"x_big-ud-train-a-1.conllu": buildCoNLLU("a"), "x_big-ud-train-b.conllu": buildCoNLLU("b"),
		"x_big-ud-dev.conllu": buildCoNLLU("c"), "x_big-ud-test.conllu": buildCoNLLU("d"),
		"not-to-release/x-ud-train.conllu": "draft", "../../escaped.conllu": "outside", "stats.xml": "<treebank/>",
		"README.md": "=== Machine-readable metadata ===\nLicense: CC BY-SA 4.0\n", "LICENSE.txt": "terms",
	})
	requests := &atomic.Int32{}
	server, cache := startMirror(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch r.URL.Path {
		case "/UD_X-Big/archive/refs/tags/r2.5.tar.gz", "/UD_X-Big/archive/refs/tags/r" + ud.DefaultRelease + ".tar.gz":
			_, _ = io.WriteString(w, compressed)
		case "/UD_X-Cut/archive/refs/tags/r2.5.tar.gz":
			_, _ = io.WriteString(w, compressed[:len(compressed)-4])
		default:
			http.NotFound(w, r)
		}
	})
	return server, cache, requests
}

func TestTreebankIsDownloadedOnce(t *testing.T) {
	_, cache, requests := serveTreebanks(t)
	var log strings.Builder
	for source, expected := range map[string]string{
		"ud:X-Big@2.5":             "c/X § d/X § a/X § b/X",
		"ud:UD_X-Big@2.5:dev+test": "c/X § d/X",
		"ud:X-Big:train":           "a/X § b/X",
	} {
		if c, err := corpus.Read(t.Context(), corpus.Options{Log: &log}, source); err != nil ||
			formatDocuments(c.Sentences) != expected || c.Name != "X-Big" {
			t.Fatalf("%s: got %v, %v", source, c, err)
		}
	}
	if requests.Load() != 2 || strings.Count(log.String(), "Licence: CC BY-SA 4.0") != 2 {
		t.Errorf("%d requests for two releases, with the log %q", requests.Load(), log.String())
	}
	files, _ := filepath.Glob(filepath.Join(cache, "ud-treebanks-v2.5", "*", "*"))
	treebanks, _ := filepath.Glob(filepath.Join(cache, "*", "*"))
	if len(files) != 6 || len(treebanks) != 2 {
		t.Errorf("cache contains %v and %v", files, treebanks)
	}

	t.Setenv(rootVariable, filepath.Join(cache, "ud-treebanks-v2.5"))
	if _, err := corpus.Read(t.Context(), corpus.Options{}, "ud:X-Big"); err != nil || requests.Load() != 2 {
		t.Errorf("from a local release: %v after %d requests", err, requests.Load())
	}
	_, err := corpus.Read(t.Context(), corpus.Options{}, "ud:X-Big@2.6")
	expectError(t, err, "contains release 2.5, expected 2.6")
	_, err = corpus.Read(t.Context(), corpus.Options{}, "ud:X-Other")
	expectError(t, err, "directory UD_X-Other not found")
}

func TestFailedDownloadsLeaveNoFiles(t *testing.T) {
	server, cache, _ := serveTreebanks(t)
	for source, expected := range map[string]string{
		"ud:X-Cut@2.5":  "the download failed",
		"ud:X-None@2.5": "release 2.5 has no treebank X-None",
		"ud:../X":       "invalid treebank name",
	} {
		_, err := corpus.Read(t.Context(), corpus.Options{}, source)
		expectError(t, err, expected)
	}
	if remaining, _ := os.ReadDir(filepath.Join(cache, "ud-treebanks-v2.5")); len(remaining) > 0 {
		t.Errorf("files after failed downloads = %v, expected none", remaining)
	}
	server.Close()
	_, err := corpus.Read(t.Context(), corpus.Options{}, "ud:X-Big@2.5")
	expectError(t, err, "Fetch "+server.URL+"/UD_X-Big/archive/refs/tags/r2.5.tar.gz",
		filepath.Join(cache, "ud-treebanks-v2.5", "UD_X-Big"))
}

// writeTreebanks creates directories under root, each with a test file whose only word is the directory's path.
func writeTreebanks(t *testing.T, root string, directories ...string) {
	t.Helper()
	for _, directory := range directories {
		writeTreebankFile(t, filepath.Join(root, directory, "x-ud-test.conllu"), directory)
	}
}

func writeTreebankFile(t *testing.T, path, word string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(buildCoNLLU(word)), 0o666); err != nil {
		t.Fatal(err)
	}
}

// expectTreebank reads source, checks its sentences and returns the log.
func expectTreebank(t *testing.T, source, expected string) string {
	t.Helper()
	var log strings.Builder
	c, err := corpus.Read(t.Context(), corpus.Options{Log: &log}, source)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	if actual := formatDocuments(c.Sentences); actual != expected {
		t.Errorf("%s: read %q, expected %q", source, actual, expected)
	}
	return log.String()
}

func expectSubstrings(t *testing.T, text string, substrings ...string) {
	t.Helper()
	for _, substring := range substrings {
		if !strings.Contains(text, substring) {
			t.Errorf("no %q in %q", substring, text)
		}
	}
}

// serveArchives serves archives by "repository tag", each with a test file whose only word is the tag.
func serveArchives(t *testing.T, archives ...string) (server *httptest.Server, cache string) {
	mux := http.NewServeMux()
	for _, archive := range archives {
		repository, tag, _ := strings.Cut(archive, " ")
		mux.HandleFunc("/"+repository+"/archive/refs/tags/"+tag+".tar.gz",
			func(w http.ResponseWriter, _ *http.Request) {
				_, _ = io.WriteString(w, buildArchive(map[string]string{"x-ud-test.conllu": buildCoNLLU(tag)}))
			})
	}
	return startMirror(t, mux.ServeHTTP)
}

func TestDefaultReleaseIsSelectedWithUpgradeHint(t *testing.T) {
	server, cache := serveArchives(t, "UD_X-A r2.19")
	writeTreebanks(t, cache, "ud-treebanks-v2.17/UD_X-A", "ud-treebanks-v2.17/UD_X-Retired")
	for range 2 {
		expectSubstrings(t, expectTreebank(t, "ud:X-A", "r2.19/X"), "reading UD release 2.19", "write ud:X-A@2.17")
	}
	if log := expectTreebank(t, "ud:X-A@2.17", "ud-treebanks-v2.17/UD_X-A/X"); log != "" {
		t.Errorf("a pinned, cached treebank logged %q", log)
	}
	_, err := corpus.Read(t.Context(), corpus.Options{}, "ud:X-Retired")
	expectError(t, err, "release 2.19 has no treebank", "write ud:X-Retired@2.17")
	server.Close()
	_, err = corpus.Read(t.Context(), corpus.Options{}, "ud:X-Retired")
	expectError(t, err, "the download failed", "write ud:X-Retired@2.17")
}

func TestSourceSelectsLocalRelease(t *testing.T) {
	_, root := serveArchives(t)
	writeTreebanks(t, root, "ud-treebanks-v2.9/UD_X-A", "ud-treebanks-v2.12/UD_X-A",
		"ud-treebanks-v2.19/UD_X-B", "ud-treebanks-v2.20/UD_X-B", "ud-1.3/UD_X-C")
	t.Setenv(rootVariable, root)
	expectSubstrings(t, expectTreebank(t, "ud:X-A", "ud-treebanks-v2.12/UD_X-A/X"), "reading UD release 2.12")
	expectTreebank(t, "ud:X-A@2.9", "ud-treebanks-v2.9/UD_X-A/X")
	expectTreebank(t, "ud:X-B", "ud-treebanks-v2.19/UD_X-B/X")
	_, err := corpus.Read(t.Context(), corpus.Options{}, "ud:X-A@2.19")
	expectError(t, err, "contains release 2.12 and 2.9, expected 2.19")

	t.Setenv(rootVariable, filepath.Join(root, "ud-1.3"))
	_, err = corpus.Read(t.Context(), corpus.Options{}, "ud:X-C@2.19")
	expectError(t, err, "contains release 1.3, expected 2.19")

	link := filepath.Join(root, "latest")
	if err := os.Symlink("ud-treebanks-v2.20", link); err != nil {
		t.Skip(err)
	}
	t.Setenv(rootVariable, link)
	_, err = corpus.Read(t.Context(), corpus.Options{}, "ud:X-B@2.19")
	expectError(t, err, "contains release 2.20, expected 2.19")
	if c, err := corpus.Read(t.Context(), corpus.Options{}, "ud:X-B"); err != nil || c.UDRelease() != "2.20" {
		t.Errorf("read %v, %v; expected release 2.20", c, err)
	}
}

func TestSelectionKeepsListingWarnings(t *testing.T) {
	_, root := serveArchives(t)
	for _, name := range []string{"x-ud-train.conllu", "x-ud-test.conllu", "x-ud-test.txt", "y-extra.txt"} {
		writeTreebankFile(t, filepath.Join(root, "UD_X-A", name), "a")
	}
	t.Setenv(rootVariable, root)
	selection, err := corpus.SelectPart(t.Context(), corpus.Options{}, "ud:X-A@2.5", corpus.Train)
	if err != nil {
		t.Fatal(err)
	}
	expectSubstrings(t, fmt.Sprint(selection.Warnings), "cannot verify", "release 2.5", "1 file, such as",
		"y-extra.txt")
}

func TestRelease20IncludesTestFiles(t *testing.T) {
	_, cache := serveArchives(t, "UD_X-A r2.0", "UD_X-A r2.0-test", "UD_X-B r2.0")
	writeTreebankFile(t, filepath.Join(cache, "ud-treebanks-v2.0", "UD_X-A", "x-ud-train.conllu"), "r2.0")
	expectTreebank(t, "ud:X-A@2.0:test", "r2.0-test/X")
	expectTreebank(t, "ud:X-B@2.0", "r2.0/X")
	t.Setenv(rootVariable, cache)
	expectTreebank(t, "ud:X-A@2.0", "r2.0-test/X")
}

func TestRenamedTreebanksAreResolved(t *testing.T) {
	_, root := serveArchives(t, "UD_Czech-PDTC r1.3")
	expectTreebank(t, "ud:Czech@1.3", "r1.3/X")
	writeTreebanks(t, root, "ud-treebanks-v2.19/UD_Egyptian-PC", "ud-treebanks-v1.4/UD_Polish",
		"ud-treebanks-v1.4/UD_Portuguese", "ud-treebanks-v1.4/UD_Portuguese-Bosque", "ud-treebanks-v1.4/UD_Russian")
	t.Setenv(rootVariable, root)
	expectTreebank(t, "ud:Czech-PDT@1.3", "r1.3/X")
	expectTreebank(t, "ud:Egyptian-UJaen", "ud-treebanks-v2.19/UD_Egyptian-PC/X")
	expectTreebank(t, "ud:Polish-PDB@1.4", "ud-treebanks-v1.4/UD_Polish/X")
	expectTreebank(t, "ud:Portuguese@1.4", "ud-treebanks-v1.4/UD_Portuguese/X")
	expectTreebank(t, "ud:Portuguese-Bosque@1.4", "ud-treebanks-v1.4/UD_Portuguese-Bosque/X")
	_, err := corpus.Read(t.Context(), corpus.Options{}, "ud:Russian-SynTagRus@1.4")
	expectError(t, err, "directory UD_Russian-SynTagRus not found")
}

func TestDownloadRetriesTransientErrors(t *testing.T) {
	archive := buildArchive(map[string]string{"x-ud-test.conllu": buildCoNLLU("a")})
	for name, test := range map[string]struct {
		status, failureCount, requestCount int
		retryAfter, errorText              string
		minDuration                        time.Duration
	}{
		"throttled": {status: 429, failureCount: 1, requestCount: 2, retryAfter: "2",
			minDuration: 2 * time.Second},
		"no header": {status: 500, failureCount: 1, requestCount: 2, minDuration: time.Second},
		"past date": {status: 503, failureCount: 3, requestCount: 4, retryAfter: "Mon, 02 Jan 2006 15:04:05 GMT"},
		"retry limit": {status: 502, failureCount: 9, requestCount: 5, retryAfter: "0",
			errorText: "502 Bad Gateway"},
		"delay limit": {status: 429, failureCount: 1, requestCount: 1, retryAfter: "3600",
			errorText: `Retry-After "3600"`},
		"delay overflow": {status: 429, failureCount: 1, requestCount: 1,
			retryAfter: "9999999999", errorText: "maximum delay"},
		"forbidden": {status: 403, failureCount: 1, requestCount: 1, errorText: "403 Forbidden"},
	} {
		t.Run(name, func(t *testing.T) {
			var requestCount atomic.Int32
			startMirror(t, func(w http.ResponseWriter, _ *http.Request) {
				if int(requestCount.Add(1)) > test.failureCount {
					_, _ = io.WriteString(w, archive)
					return
				}
				w.Header().Set("Retry-After", test.retryAfter)
				w.WriteHeader(test.status)
			})
			start := time.Now()
			if test.errorText == "" {
				expectTreebank(t, "ud:X-A", "a/X")
			} else {
				_, err := corpus.Read(t.Context(), corpus.Options{}, "ud:X-A")
				expectError(t, err, test.errorText)
			}
			if duration := time.Since(start); int(requestCount.Load()) != test.requestCount ||
				duration < test.minDuration {
				t.Errorf("%d requests in %v, expected %d in at least %v", requestCount.Load(), duration,
					test.requestCount, test.minDuration)
			}
		})
	}
}

func TestStaleDownloadsAreRemoved(t *testing.T) {
	_, cache := serveArchives(t, "UD_X-A r2.5")
	parent := filepath.Join(cache, "ud-treebanks-v2.5")
	stale := ".tmp-" + strings.Repeat("S", 26)
	active := ".tmp-" + strings.Repeat("A", 26)
	writeTreebanks(t, parent, stale, active)
	if err := os.Chtimes(filepath.Join(parent, stale), time.Time{}, time.Now().AddDate(0, 0, -2)); err != nil {
		t.Fatal(err)
	}
	expectTreebank(t, "ud:X-A@2.5", "r2.5/X")
	if remaining, _ := filepath.Glob(filepath.Join(parent, ".tmp-*")); len(remaining) != 1 ||
		filepath.Base(remaining[0]) != active {
		t.Errorf("temporary directories %v, expected only %s", remaining, active)
	}
}
