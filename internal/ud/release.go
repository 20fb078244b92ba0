package ud

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/internal/textfile"
)

const releaseDirectoryPrefix = "ud-treebanks-v"

// releasePattern matches UD's own directory names, and abbreviations such as ud-1.3.
var releasePattern = textfile.NewLazyRegexp(`(?i)^ud[-_]?(?:treebanks[-_]?)?[rv]?(\d+\.\d+)(?:-test)?$`)

// treebankCopy is a treebank on disk. Its release is empty if it is unknown.
type treebankCopy struct {
	directory, release string
}

// IdentifyRelease returns the release number in the name of directory or, failing that, in the name
// of its symbolic link's target. It returns "" if neither contains one.
func IdentifyRelease(directory string) string {
	absolute, _ := filepath.Abs(directory)
	target, _ := filepath.EvalSymlinks(absolute)
	for _, path := range []string{absolute, target} {
		if match := releasePattern().FindStringSubmatch(filepath.Base(path)); match != nil {
			return match[1]
		}
	}
	return ""
}

// listTreebankCopies returns the copies of a treebank in root and in the
// release directories of root, from the newest release to an unknown one.
func listTreebankCopies(root, name string) []treebankCopy {
	var copies []treebankCopy
	if directory, found := findTreebankDirectory(root, name); found {
		copies = append(copies, treebankCopy{directory, IdentifyRelease(root)})
	}
	entries, _ := os.ReadDir(root)
	// The reverse order puts v2.0-test before v2.0.
	for _, entry := range slices.Backward(entries) {
		match := releasePattern().FindStringSubmatch(entry.Name())
		if match == nil {
			continue
		}
		if directory, found := findTreebankDirectory(filepath.Join(root, entry.Name()), name); found {
			copies = append(copies, treebankCopy{directory, match[1]})
		}
	}
	slices.SortStableFunc(copies, func(a, b treebankCopy) int { return compareReleases(b.release, a.release) })
	return copies
}

// compareReleases orders releases numerically, the empty string first.
func compareReleases(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "."), strings.Split(b, "."), func(x, y string) int {
		left, _ := strconv.Atoi(x)
		right, _ := strconv.Atoi(y)
		return cmp.Compare(left, right)
	})
}

// listTaggedVersions returns the Git tags of a release without their "r", the
// preferred one first.
func listTaggedVersions(release string) []string {
	if release == "2.0" {
		// The test files were withheld from r2.0 for the CoNLL 2017 shared task.
		return []string{"2.0-test", release}
	}
	return []string{release}
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
