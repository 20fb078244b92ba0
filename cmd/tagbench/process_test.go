package main

import (
	"bytes"
	"os"
	"os/exec"
	"slices"
	"testing"
)

// process is a tagbench subprocess, with its combined standard output and error.
type process struct {
	*exec.Cmd
	output bytes.Buffer
}

// newProcess prepares a process; wrapper, if any, is a command that starts it.
func newProcess(t *testing.T, args []string, wrapper ...string) *process {
	t.Helper()
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	words := slices.Concat(wrapper, []string{program}, args)
	p := &process{Cmd: exec.CommandContext(t.Context(), words[0], words[1:]...)}
	p.Env = append(os.Environ(), runMainVariable+"=1")
	p.Stdout = &p.output
	p.Stderr = &p.output
	return p
}

func (p *process) mustRun(t *testing.T) string {
	t.Helper()
	if err := p.Run(); err != nil {
		t.Fatalf("%v: %v\n%s", p.Args[1:], err, &p.output)
	}
	return p.output.String()
}
