package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// expectCommand runs commandLine, split at spaces, and checks its exit status and its combined output.
func expectCommand(t *testing.T, commandLine string, expectedStatus int, substrings ...string) {
	t.Helper()
	var output bytes.Buffer
	status := executeCommandLine(t.Context(), strings.Fields(commandLine), nil, &output, &output)
	if status != expectedStatus {
		t.Fatalf("%s: got exit status %d, expected %d\n%s", commandLine, status, expectedStatus, &output)
	}
	expectSubstrings(t, output.String(), substrings...)
}

// captureStdout runs commandLine, which must succeed, with stdin as its input, and returns its standard output.
func captureStdout(t *testing.T, commandLine, stdin string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	status := executeCommandLine(t.Context(), strings.Fields(commandLine), strings.NewReader(stdin), &stdout, &stderr)
	if status != exitSuccess {
		t.Fatalf("%s: got exit status %d, expected 0\n%s", commandLine, status, &stderr)
	}
	return stdout.String()
}

// expectJSONFields checks that the JSON object that commandLine prints has the fields of expectedJSON.
func expectJSONFields(t *testing.T, commandLine, expectedJSON string) {
	t.Helper()
	var actual, expected map[string]json.RawMessage
	requireNoError(t, json.Unmarshal([]byte(captureStdout(t, commandLine, "")), &actual))
	requireNoError(t, json.Unmarshal([]byte(expectedJSON), &expected))
	for key, value := range expected {
		if string(actual[key]) != string(value) {
			t.Errorf("%s: %s is %s, expected %s", commandLine, key, actual[key], value)
		}
	}
}

func expectSubstrings(t *testing.T, text string, substrings ...string) {
	t.Helper()
	for _, substring := range substrings {
		if !strings.Contains(text, substring) {
			t.Errorf("expected substring %q in:\n%s", substring, text)
		}
	}
}

func expectFileContent(t *testing.T, path, expected string) {
	t.Helper()
	if actual := readFile(t, path); actual != expected {
		t.Errorf("%s contains %.80q, expected %.80q", path, actual, expected)
	}
}

func expectGlobCount(t *testing.T, pattern string, expected int) {
	t.Helper()
	if paths, _ := filepath.Glob(pattern); len(paths) != expected {
		t.Errorf("%s matches %q, expected %d paths", pattern, paths, expected)
	}
}
