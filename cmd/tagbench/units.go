package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
)

// formatSeconds returns a duration rounded to seconds, minutes or tenths of an hour.
func formatSeconds(seconds float64) string {
	switch {
	case seconds < 1:
		return "<1 s"
	case seconds < 100:
		return fmt.Sprintf("%.0f s", seconds)
	case seconds < 100*60:
		return fmt.Sprintf("%.0f min", seconds/60)
	}
	return fmt.Sprintf("%.1f h", seconds/3600)
}

func formatBytes(byteCount int64) string { return humanize.IBytes(uint64(byteCount)) }

// formatCount returns count followed by noun, which is pluralised unless count is 1.
func formatCount(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// byteSize is a flag value such as 8G. Its units are powers of 1024, as in Slurm.
type byteSize int64

func (b *byteSize) Type() string   { return "SIZE" }
func (b *byteSize) String() string { return strconv.FormatInt(int64(*b), 10) }

func (b *byteSize) Set(text string) error {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(text), "b"), "i")
	size, err := humanize.ParseBytes(text + "ib")
	if err != nil || size == 0 || size > math.MaxInt64 {
		return fmt.Errorf("got %q, expected a positive size with a unit, such as 500M or 8G", text)
	}
	*b = byteSize(size)
	return nil
}
