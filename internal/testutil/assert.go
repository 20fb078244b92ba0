package testutil

import (
	"math"
	"testing"
)

// RequireNoError stops the test if err is not nil.
func RequireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// AssertNear fails the test unless |got − expected| ≤ tolerance.
func AssertNear(t testing.TB, name string, got, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-expected) <= tolerance) {
		t.Errorf("%s is %.10g, expected %.10g", name, got, expected)
	}
}
