// Package ud resolves the names of Universal Dependencies treebanks to
// directories: in a local release, or in a cache that it fills by downloading.
package ud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/textfile"
)

// DefaultRelease is the release of Universal Dependencies that "ud:Name" downloads.
const DefaultRelease = "2.19"

const (
	sourcePrefix    = "ud:"
	defaultServer   = "https://github.com/UniversalDependencies"
	directoryPrefix = "UD_"

	// The environment variables for a local release, the cache and a mirror.
	rootVariable   = "TAGBENCH_UD"
	cacheVariable  = "TAGBENCH_CACHE"
	serverVariable = "TAGBENCH_UD_SERVER"
)

// Treebank is a parsed source of the syntax "ud:Name[@release][:dev+test]".
type Treebank struct {
	// Release is empty if the source has none.
	Name, Release string
	// Parts contains "train", "dev" or "test" items. It is nil if the source has none.
	Parts []string

	source string
}

var sourcePattern = textfile.NewLazyRegexp(
	`^ud:(?:UD_)?(\w+(?:-\w+)?)(?:@[rv]?(\d+\.\d+))?(?::((?:train|dev|test)(?:\+(?:train|dev|test))*))?$`)

// IsSource reports whether source has the prefix of a treebank name. Otherwise it is a path.
func IsSource(source string) bool { return strings.HasPrefix(source, sourcePrefix) }

// ParseSource parses a treebank name.
func ParseSource(source string) (Treebank, error) {
	var match []string
	if IsSource(source) {
		match = sourcePattern().FindStringSubmatch(source)
	}
	if match == nil {
		return Treebank{}, fmt.Errorf("%s: invalid treebank name; expected a name such as ud:Hungarian-Szeged, "+
			"ud:Hungarian-Szeged@%s or ud:Hungarian-Szeged:dev+test", source, DefaultRelease)
	}
	t := Treebank{Name: match[1], Release: match[2], source: source}
	if match[3] != "" {
		t.Parts = strings.Split(match[3], "+")
	}
	return t, nil
}

// FetchDirectory returns the directory of t, and downloads it if necessary.
// It reports downloads and the selected release to log, which may be nil.
func (t Treebank) FetchDirectory(ctx context.Context, log io.Writer) (directory string, warnings []error, err error) {
	log = cmp.Or(log, io.Discard)
	var selected treebankCopy
	root := os.Getenv(rootVariable)
	if root != "" {
		selected, err = t.findLocalCopy(root)
	} else {
		root, err = getCacheDirectory()
		if err == nil {
			selected, err = t.fetchCachedCopy(ctx, root, log)
		}
	}
	if err != nil {
		return "", nil, fmt.Errorf("%s: %w", t.source, err)
	}
	if t.Release == "" {
		fmt.Fprintf(log, "%s: reading UD release %s from %s%s\n",
			t.source, cmp.Or(selected.release, "unknown"), selected.directory, t.formatPinHint(root, selected.release))
	} else if selected.release == "" {
		warnings = append(warnings, fmt.Errorf(
			"cannot verify that %s is from release %s: the name of %s has no release number",
			selected.directory, t.Release, root))
	}
	return selected.directory, warnings, nil
}

// findLocalCopy searches root, which is a release or a directory of releases.
func (t Treebank) findLocalCopy(root string) (treebankCopy, error) {
	copies := listTreebankCopies(root, t.Name)
	if len(copies) == 0 {
		return treebankCopy{}, fmt.Errorf("directory %s%s not found in %s or its release subdirectories; "+
			"check the name, or unset %s to download the treebank",
			directoryPrefix, t.Name, root, rootVariable)
	}
	var releases []string
	for _, candidate := range copies {
		if candidate.release == cmp.Or(t.Release, DefaultRelease) {
			return candidate, nil
		}
		releases = append(releases, candidate.release)
	}
	if t.Release == "" {
		return copies[0], nil
	}
	if index := slices.Index(releases, ""); index >= 0 {
		return copies[index], nil
	}
	return treebankCopy{}, fmt.Errorf("%s=%s contains release %s, expected %s; "+
		"set it to the directory of that release, or unset it to download the treebank",
		rootVariable, root, strings.Join(slices.Compact(releases), " and "), t.Release)
}

// formatPinHint returns the instructions to select a release in root that is older than the
// selected one. Earlier results for a source without a release may have been computed from that release.
func (t Treebank) formatPinHint(root, selectedRelease string) string {
	if t.Release != "" {
		return ""
	}
	for _, other := range listTreebankCopies(root, t.Name) {
		if other.release != "" && compareReleases(other.release, selectedRelease) < 0 {
			return fmt.Sprintf("\nRelease %s is also on disk. To use it, "+
				"as for a study or model made from it, write %s%s@%[1]s",
				other.release, sourcePrefix, t.Name)
		}
	}
	return ""
}

func getCacheDirectory() (string, error) {
	if directory := os.Getenv(cacheVariable); directory != "" {
		return directory, nil
	}
	base, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; set %s to a download directory", err, cacheVariable)
	}
	return filepath.Join(base, "tagbench"), nil
}

// fetchCachedCopy returns the treebank in cache, after downloading it if it is missing.
func (t Treebank) fetchCachedCopy(ctx context.Context, cache string, log io.Writer) (treebankCopy, error) {
	release := cmp.Or(t.Release, DefaultRelease)
	versions := listTaggedVersions(release)
	parent := filepath.Join(cache, releaseDirectoryPrefix+versions[0])
	if directory, found := findTreebankDirectory(parent, t.Name); found {
		return treebankCopy{directory, release}, nil
	}
	directory := filepath.Join(parent, directoryPrefix+t.Name)
	urls := t.listArchiveURLs(versions)
	for _, url := range urls {
		fmt.Fprintf(log, "Downloading %s\n", url)
		err := downloadArchive(ctx, url, directory, log)
		switch {
		case ctx.Err() != nil:
			return treebankCopy{}, ctx.Err()
		case err == nil:
			fmt.Fprintf(log, "Saved in %s\nLicence: %s\n", directory, readLicence(directory))
			return treebankCopy{directory, release}, nil
		case !errors.Is(err, errNotFound):
			return treebankCopy{}, fmt.Errorf("the download failed: %w\n"+
				"Fetch %s and put its .conllu files in %s, or set %s to a UD release directory%s",
				err, url, directory, rootVariable, t.formatPinHint(cache, release))
		}
	}
	return treebankCopy{}, fmt.Errorf("release %s has no treebank %s (%s was not found); "+
		"check the name at https://universaldependencies.org, or select another release with @RELEASE%s",
		release, t.Name, urls[0], t.formatPinHint(cache, release))
}

// listArchiveURLs returns the URLs to try in order. A renamed repository keeps
// the tags of all releases, and a mirror need not redirect its former names.
func (t Treebank) listArchiveURLs(versions []string) []string {
	server := strings.TrimSuffix(cmp.Or(os.Getenv(serverVariable), defaultServer), "/")
	var urls []string
	for _, version := range versions {
		for _, name := range slices.Compact([]string{t.Name, getCurrentTreebankName(t.Name)}) {
			urls = append(urls,
				fmt.Sprintf("%s/%s%s/archive/refs/tags/r%s.tar.gz", server, directoryPrefix, name, version))
		}
	}
	return urls
}
