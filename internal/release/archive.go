package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"
)

// modificationTime is the fixed timestamp of every archive member, which makes archives reproducible.
var modificationTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// file is a member of an archive.
type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// readMatchingFiles reads the files in directory that match patterns, and prepends prefix to their names.
func readMatchingFiles(directory, prefix string, mode fs.FileMode, patterns ...string) ([]file, error) {
	var files []file
	for _, pattern := range patterns {
		names, err := fs.Glob(os.DirFS(directory), pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			data, err := fs.ReadFile(os.DirFS(directory), name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{prefix + name, mode, data})
		}
	}
	return files, nil
}

func writeTarGzip(w io.Writer, rootDirectory string, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{
			Name:    rootDirectory + "/" + f.name,
			Mode:    int64(f.mode),
			Size:    int64(len(f.data)),
			ModTime: modificationTime,
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, rootDirectory string, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: rootDirectory + "/" + f.name, Method: zip.Deflate, Modified: modificationTime}
		header.SetMode(f.mode)
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := member.Write(f.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
