// Release builds the release archives and their checksums. Run it at the root
// of the module:
//
//	go run ./internal/release [-out dist] [-targets linux/amd64,...] VERSION
//
// The build is reproducible: the output depends only on the source and the Go version.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/internal/atomicfile"
	"github.com/tagbench/tagbench/internal/version"
)

const allTargets = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

// documentPatterns match the files that are archived with the binary.
var documentPatterns = []string{
	"LICENSE", "CITATION.cff", "*.md", "docs/*.*", "docs/*/*.*", "studies/*.*", "studies/*/*.*",
}

// licencePatterns match the licence files of a module.
var licencePatterns = []string{"LICEN[CS]E*", "UNLICENSE", "COPYING*", "NOTICE*", "licenses/*"}

func main() {
	log.SetFlags(0)
	outputDirectory := flag.String("out", "dist", "output `DIR`")
	targets := flag.String("targets", allTargets, "comma-separated GOOS/GOARCH `PLATFORMS` to build for")
	flag.Parse()
	if flag.NArg() != 1 || !regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.-]+)?$`).MatchString(flag.Arg(0)) {
		log.Fatal("usage: go run ./internal/release [-out DIR] [-targets PLATFORMS] VERSION (such as v1.2.3)")
	}
	if err := buildRelease(flag.Arg(0), *outputDirectory, strings.Split(*targets, ",")); err != nil {
		log.Fatal("release: ", err)
	}
}

func buildRelease(releaseVersion, outputDirectory string, targets []string) error {
	if err := os.MkdirAll(outputDirectory, 0o755); err != nil {
		return err
	}
	writeOutput := func(fileName string, data []byte) error {
		fmt.Println(filepath.Join(outputDirectory, fileName))
		return atomicfile.Write(filepath.Join(outputDirectory, fileName), atomicfile.NewBytesWriteFunc(data))
	}
	var checksums []byte
	for _, platform := range targets {
		goos, goarch, _ := strings.Cut(platform, "/")
		files, err := target{goos, goarch}.buildArchiveFiles(releaseVersion)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		rootDirectory := fmt.Sprintf("tagbench-%s-%s-%s", releaseVersion, goos, goarch)
		extension := ".tar.gz"
		writeArchive := writeTarGzip
		if goos == "windows" {
			extension = ".zip"
			writeArchive = writeZip
		}
		var archive bytes.Buffer
		if err := writeArchive(&archive, rootDirectory, files); err != nil {
			return err
		}
		if err := writeOutput(rootDirectory+extension, archive.Bytes()); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive.Bytes()), rootDirectory+extension)
	}
	return writeOutput("SHA256SUMS", checksums)
}

type target struct{ goos, goarch string }

// runGo runs the go command for t, overriding the environment variables that would affect the output.
func (t target) runGo(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+t.goos, "GOARCH="+t.goarch, "CGO_ENABLED=0",
		"GOAMD64=v1", "GOARM64=v8.0", "GOWORK=off", "GOFLAGS=-trimpath -buildvcs=false")
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	return strings.TrimSpace(string(output)), err
}

// buildArchiveFiles builds the binary, and returns it with the documents and licences.
func (t target) buildArchiveFiles(releaseVersion string) ([]file, error) {
	buildDirectory, err := os.MkdirTemp("", "tagbench-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(buildDirectory)
	linkerFlags := "-ldflags=-s -w -X " + version.Module + "/internal/version.releaseVersion=" + releaseVersion
	if _, err := t.runGo("build", linkerFlags, "-o", buildDirectory, "./cmd/tagbench"); err != nil {
		return nil, err
	}
	files, err := readMatchingFiles(buildDirectory, "", 0o755, "*")
	if err != nil {
		return nil, err
	}
	documents, err := readMatchingFiles(".", "", 0o644, documentPatterns...)
	if err != nil {
		return nil, err
	}
	licences, err := t.readLicences()
	return slices.Concat(files, documents, licences), err
}

// readLicences returns the licences of Go and of the linked modules, which must be distributed with the binary.
func (t target) readLicences() ([]file, error) {
	root, err := t.runGo("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	const moduleTemplate = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}"
	modules, err := t.runGo("list", "-deps", "-f", moduleTemplate, "./cmd/tagbench")
	if err != nil {
		return nil, err
	}
	var files []file
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq("go "+root+"\n"+modules, "\n"))) {
		module, directory, _ := strings.Cut(line, " ")
		found, err := readMatchingFiles(directory, "licences/"+module+"/", 0o644, licencePatterns...)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("module %s: no licence file in %s", module, directory)
		}
		files = append(files, found...)
	}
	return files, nil
}
