// Package report converts a study's predictions to a verdict, tables in five
// file formats, figures, and one self-contained HTML page.
//
// In this package a system is identified by its index in the analysis. It is a
// tagger with fixed options, which may be a point of a grid, or a grid's tuned system.
package report

import (
	"io"
	"runtime"

	"github.com/tagbench/tagbench/eval"
)

// Report is a scored study that can be printed or written to a directory.
type Report struct {
	study       *eval.Results
	analysis    *eval.Analysis
	threadCount int
}

// New scores study. It and the report's methods use at most threadCount threads.
func New(study *eval.Results, threadCount int) (*Report, error) {
	analysis, err := eval.Analyse(study, threadCount)
	if err != nil {
		return nil, err
	}
	return &Report{study, analysis, threadCount}, nil
}

// Write scores study with GOMAXPROCS threads and writes its report to directory.
func Write(directory string, study *eval.Results) error {
	r, err := New(study, runtime.GOMAXPROCS(0))
	if err != nil {
		return err
	}
	return r.Write(directory)
}

// Print scores study with GOMAXPROCS threads and prints its main table and verdict to w.
func Print(w io.Writer, study *eval.Results) error {
	r, err := New(study, runtime.GOMAXPROCS(0))
	if err != nil {
		return err
	}
	return r.Print(w)
}
