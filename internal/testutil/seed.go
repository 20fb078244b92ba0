package testutil

import (
	"flag"
	"log"
	"testing"
)

// RunWithFixedSeed runs a package's tests with a fixed seed for rapid. Pass -rapid.seed=0 for a random seed.
func RunWithFixedSeed(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
