// Package testutil provides the helpers that the tests of several packages share.
package testutil

import (
	"os"
	"path/filepath"
	"testing"
)

// GetRealDataPath returns the path of name in the corpus directory $TAGBENCH_DATA. It skips the test if
// that variable is not set.
func GetRealDataPath(t testing.TB, name string) string {
	t.Helper()
	root := os.Getenv("TAGBENCH_DATA")
	if root == "" {
		t.Skip("TAGBENCH_DATA is not set")
	}
	return filepath.Join(root, filepath.FromSlash(name))
}
