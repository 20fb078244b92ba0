// Package store is a content-addressed record store in a result directory.
//
// Writes are atomic (temporary file, fsync, rename), and each record ends in a
// checksum of its kind, key and data. Any number of processes may therefore
// share a store. Job locks only prevent duplicate work; no result depends on one.
package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tagbench/tagbench/internal/atomicfile"
)

// FormatVersion is the version of the layout and records that this build writes.
const FormatVersion = 1

// Directory is the name of the store inside a result directory.
const Directory = "store"

// Kind is a class of records, and the name of their subdirectory.
type Kind string

// The record kinds. Their values are part of each record's checksum, so they cannot change.
const (
	Plans       Kind = "plans"
	Samples     Kind = "samples"
	Resources   Kind = "resources"
	Predictions Kind = "predictions"
	Metrics     Kind = "receipts"
	Models      Kind = "models"
	Checkpoints Kind = "checkpoints"
	Failures    Kind = "failures"
	Imports     Kind = "imports"
	Batches     Kind = "batches"
	Pending     Kind = "pending"
	jobLocks    Kind = "claims"
)

var kinds = []Kind{
	Plans, Samples, Resources, Predictions, Metrics, Models, Checkpoints, Failures, Imports, Batches, Pending, jobLocks,
}

var (
	// ErrCorrupt means that a record is truncated, modified or stored under the wrong key.
	ErrCorrupt = errors.New("corrupt record: checksum mismatch")
	// ErrWrite wraps a write error, such as a full disk.
	ErrWrite = errors.New("cannot write to the result directory")
)

var checksumTable = crc32.MakeTable(crc32.Castagnoli)

// Store holds the records of one result directory.
type Store struct{ root string }

// Open returns the store of a result directory and writes nothing. If it does not
// exist, the store is empty until Create is called.
func Open(directory string) (*Store, error) {
	s := &Store{root: filepath.Join(directory, Directory)}
	text, err := os.ReadFile(s.getVersionPath())
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	// An unparsable version indicates a corrupt file, which Create rewrites.
	if version, _ := strconv.Atoi(strings.TrimSpace(string(text))); version > FormatVersion {
		return nil, fmt.Errorf("%s has format version %d, expected at most %d; upgrade tagbench",
			directory, version, FormatVersion)
	}
	return s, nil
}

func (s *Store) getVersionPath() string { return filepath.Join(s.root, "format") }

// Create creates the store's directories, and removes the temporary files of
// killed processes.
func (s *Store) Create() error {
	for _, kind := range kinds {
		directory := filepath.Join(s.root, string(kind))
		if err := os.MkdirAll(directory, 0o777); err != nil {
			return fmt.Errorf("%w: %w", ErrWrite, err)
		}
		atomicfile.RemoveAbandoned(directory)
	}
	programDirectories, _ := fs.Glob(os.DirFS(s.root), "programs/*")
	for _, directory := range append(programDirectories, ".", "..") {
		atomicfile.RemoveAbandoned(filepath.Join(s.root, directory))
	}
	version := strconv.Itoa(FormatVersion) + "\n"
	if text, _ := os.ReadFile(s.getVersionPath()); string(text) == version {
		return nil
	}
	return WriteFile(s.getVersionPath(), []byte(version))
}

// WriteFile atomically replaces the file at path with the concatenated chunks.
// Its errors wrap ErrWrite.
func WriteFile(path string, chunks ...[]byte) error {
	err := atomicfile.Replace(path, func(w io.Writer) error {
		for _, chunk := range chunks {
			if _, err := w.Write(chunk); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("%w: %w", ErrWrite, err)
	}
	return nil
}

func (s *Store) getPath(kind Kind, key Key) string {
	if !key.isValid() {
		key = HashParts(string(key))
	}
	return filepath.Join(s.root, string(kind), string(key))
}

func computeChecksum(kind Kind, key Key, data []byte) uint32 {
	return crc32.Update(crc32.Checksum([]byte(string(kind)+string(key)), checksumTable), checksumTable, data)
}

// Put stores a record, replacing an existing record with the same key.
func (s *Store) Put(kind Kind, key Key, data []byte) error {
	checksum := binary.LittleEndian.AppendUint32(nil, computeChecksum(kind, key, data))
	return WriteFile(s.getPath(kind, key), data, checksum)
}

// Get returns a record. The error is fs.ErrNotExist if there is none, and
// ErrCorrupt if its checksum does not match.
func (s *Store) Get(kind Kind, key Key) ([]byte, error) {
	path := s.getPath(kind, key)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	end := len(data) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(data[end:]) != computeChecksum(kind, key, data[:end]) {
		return nil, fmt.Errorf("%s: %w", path, ErrCorrupt)
	}
	return data[:end], nil
}

// Has reports whether a record exists and has a valid checksum.
func (s *Store) Has(kind Kind, key Key) bool {
	_, err := s.Get(kind, key)
	return err == nil
}

// Remove deletes a record, ignoring errors.
func (s *Store) Remove(kind Kind, key Key) { _ = os.Remove(s.getPath(kind, key)) }

// ListKeys returns the sorted keys of the records of kind.
func (s *Store) ListKeys(kind Kind) ([]Key, error) {
	entries, err := os.ReadDir(filepath.Join(s.root, string(kind)))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var keys []Key
	for _, entry := range entries {
		if key := Key(entry.Name()); key.isValid() {
			keys = append(keys, key)
		}
	}
	return keys, nil
}
