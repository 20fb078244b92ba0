package ud

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/tagbench/tagbench/internal/atomicfile"
	"github.com/tagbench/tagbench/internal/textfile"
)

const (
	maxTreebankBytes = 8 << 30
	idleTimeout      = time.Minute
	maxRetryCount    = 4
	minRetryDelay    = time.Second
	maxRetryDelay    = 2 * time.Minute
)

var errNotFound = errors.New("not found")

// downloadArchive extracts the archive at url into directory, atomically.
func downloadArchive(ctx context.Context, url, directory string, log io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idleTimer := time.AfterFunc(idleTimeout, func() {
		cancel(fmt.Errorf("no data received within timeout %v", idleTimeout))
	})
	defer idleTimer.Stop()
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := newRetryingClient(idleTimer, log).Do(request)
	if response != nil {
		defer response.Body.Close()
	}
	switch {
	case err != nil:
		return err
	case response.StatusCode == http.StatusNotFound:
		return errNotFound
	case response.StatusCode != http.StatusOK:
		return fmt.Errorf("got HTTP status %s, expected 200 OK", response.Status)
	}
	body := &progressReader{source: response.Body, log: log, idleTimer: idleTimer, lastLogTime: time.Now()}
	return installArchive(body, directory)
}

// newRetryingClient returns a client that postpones idleTimer by each retry delay.
func newRetryingClient(idleTimer *time.Timer, log io.Writer) *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient:   http.DefaultClient,
		RetryMax:     maxRetryCount,
		CheckRetry:   checkRetry,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		Backoff: func(_, _ time.Duration, attempt int, response *http.Response) time.Duration {
			delay := getRetryDelay(response, attempt)
			idleTimer.Reset(delay + idleTimeout)
			fmt.Fprintf(log, "  HTTP status %s; retrying in %v\n", response.Status, delay.Round(time.Second))
			return delay
		},
	}
}

// checkRetry retries 429 and 5xx. Connection errors are not retried, so that an offline
// user receives the manual download instructions immediately.
func checkRetry(_ context.Context, response *http.Response, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode < http.StatusInternalServerError {
		return false, nil
	}
	// A negative delay is an overflow.
	if delay := getRetryDelay(response, 0); delay < 0 || delay > maxRetryDelay {
		return false, fmt.Errorf("HTTP status %s with Retry-After %q, which exceeds the maximum delay %v",
			response.Status, response.Header.Get("Retry-After"), maxRetryDelay)
	}
	return true, nil
}

// getRetryDelay returns Retry-After, or else an exponential backoff.
func getRetryDelay(response *http.Response, attempt int) time.Duration {
	// DefaultBackoff reads the header only for the statuses 429 and 503.
	throttled := &http.Response{StatusCode: http.StatusTooManyRequests, Header: response.Header}
	return retryablehttp.DefaultBackoff(minRetryDelay, maxRetryDelay, attempt, throttled)
}

// installArchive extracts archive into a temporary sibling of directory and renames it.
func installArchive(archive io.Reader, directory string) error {
	parent := filepath.Dir(directory)
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	temporary, release, err := atomicfile.MkdirTemp(parent, 0o700)
	if err != nil {
		return err
	}
	defer release()
	inner := filepath.Join(temporary, "treebank") // Unlike its parent, this directory has the default permissions.
	if err := extractArchive(archive, inner); err != nil {
		return err
	}
	// Another process may have installed the treebank first.
	if err := os.Rename(inner, directory); err != nil && !isDirectory(directory) {
		return err
	}
	return nil
}

// extractArchive writes the top-level corpus files, README and licence of a repository's archive.
func extractArchive(r io.Reader, directory string) error {
	decompressed, err := textfile.Decompress(r)
	if err != nil {
		return err
	}
	if err := os.Mkdir(directory, 0o777); err != nil {
		return err
	}
	limited := &io.LimitedReader{R: decompressed, N: maxTreebankBytes}
	archive := tar.NewReader(limited)
	hasCorpus := false
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		_, name, _ := strings.Cut(header.Name, "/")
		isCorpus := path.Ext(name) == ".conllu"
		isSelected := isCorpus || strings.HasPrefix(name, "README") || strings.HasPrefix(name, "LICENSE")
		if !isSelected || header.Typeflag != tar.TypeReg || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
			continue
		}
		hasCorpus = hasCorpus || isCorpus
		if err := atomicfile.Write(filepath.Join(directory, name), func(w io.Writer) error {
			_, err := io.Copy(w, archive)
			return err
		}); err != nil {
			return err
		}
	}
	if _, err := io.Copy(io.Discard, limited); err != nil { // Reading to EOF verifies the gzip checksum.
		return err
	}
	if limited.N == 0 {
		return fmt.Errorf("archive size exceeds the limit of %d GiB", maxTreebankBytes>>30)
	}
	if !hasCorpus {
		return errors.New("archive contains no .conllu files")
	}
	return nil
}

// progressReader logs the number of bytes read, and resets idleTimer after each read.
type progressReader struct {
	source      io.Reader
	log         io.Writer
	idleTimer   *time.Timer
	byteCount   int
	lastLogTime time.Time
}

func (p *progressReader) Read(buffer []byte) (int, error) {
	n, err := p.source.Read(buffer)
	p.idleTimer.Reset(idleTimeout)
	p.byteCount += n
	if time.Since(p.lastLogTime) > 2*time.Second {
		fmt.Fprintf(p.log, "  %.1f MB received\n", float64(p.byteCount)/1e6)
		p.lastLogTime = time.Now()
	}
	return n, err
}

var licencePattern = textfile.NewLazyRegexp(`(?m)^License: *([ -~]+)`)

// readLicence returns the licence in the README metadata of a treebank.
func readLicence(directory string) string {
	for _, name := range []string{"README.md", "README.txt"} {
		text, _ := os.ReadFile(filepath.Join(directory, name))
		if match := licencePattern().FindSubmatch(text); match != nil {
			return string(match[1]) + " (see LICENSE.txt there)"
		}
	}
	return "see LICENSE.txt there"
}
