package dataset_test

import (
	"testing"

	"github.com/tagbench/tagbench/internal/testutil"
)

func TestMain(m *testing.M) { testutil.RunWithFixedSeed(m) }
