// Package sliceutil provides generic slice functions that are not in the standard package slices.
package sliceutil

import "slices"

// MeasureFraction returns the fraction of items that satisfy predicate, or 0 if items is empty.
func MeasureFraction[T any](items []T, predicate func(T) bool) float64 {
	matchCount := 0
	for _, item := range items {
		if predicate(item) {
			matchCount++
		}
	}
	return float64(matchCount) / float64(max(len(items), 1))
}

// MakeIndices returns 0, 1, …, n−1.
func MakeIndices(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// Filter returns a new slice of the elements that satisfy predicate.
func Filter[T any](elements []T, predicate func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(elements), func(element T) bool { return !predicate(element) })
}
