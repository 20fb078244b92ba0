package bench

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/internal/atomicfile"
	"github.com/tagbench/tagbench/internal/manifest"
)

// archiveDirectory is the subdirectory of a result or report directory that
// stores the report and provenance of each other study in a separate subdirectory.
const archiveDirectory = "earlier-studies"

const lockFile = ".report.lock"

// Publish calls writeReport, which must write p's report to directory, and
// writes p's provenance there. directory is locked during the call. The
// report and provenance of a different study are first moved to a
// subdirectory of earlier-studies, whose path is returned.
func (p *Plan) Publish(directory string, writeReport func() error) (archivePath string, err error) {
	if err := p.saveRecords(); err != nil {
		return "", err
	}
	unlock, err := lockDirectory(directory)
	if err != nil {
		return "", err
	}
	defer unlock()
	if archivePath, err = p.archiveOtherStudy(directory); err != nil {
		return "", err
	}
	if err := writeReport(); err != nil {
		return archivePath, err
	}
	if err := p.writeProvenance(directory); err != nil {
		return archivePath, err
	}
	pending, _ := p.records.Get(store.Pending, pendingKey)
	if store.Key(pending) == p.key && isSameDirectory(directory, p.directory) {
		p.records.Remove(store.Pending, pendingKey)
	}
	return archivePath, p.pruneArchive(directory, p.getProvenance(), true)
}

// lockDirectory creates directory and waits for exclusive access to its report and provenance.
func lockDirectory(directory string) (unlock func(), err error) {
	if err := os.MkdirAll(directory, 0o777); err != nil {
		return nil, err
	}
	return store.LockFile(filepath.Join(directory, lockFile)), nil
}

func isSameDirectory(first, second string) bool {
	firstInfo, firstErr := os.Stat(first)
	secondInfo, secondErr := os.Stat(second)
	return firstErr == nil && secondErr == nil && os.SameFile(firstInfo, secondInfo)
}

// snapshot is the provenance and the unmodified report files in one directory.
type snapshot struct {
	directory string
	// provenance is zero and provenanceData nil if the study is unknown.
	provenance     record.Provenance
	provenanceData []byte
	manifest       manifest.Manifest
	reportFiles    map[string][]byte
}

func readSnapshot(directory string) (snapshot, error) {
	entries, err := manifest.Read(directory)
	s := snapshot{directory: directory, manifest: entries}
	s.reportFiles = maps.Collect(entries.ReadUnmodified(directory))
	if parsed, data, err := readProvenance(directory); err == nil {
		s.provenance = parsed
		s.provenanceData = data
	}
	return s, err
}

func (s snapshot) hasReport() bool { return len(s.reportFiles) > 0 }

func (s snapshot) isSupersededBy(later record.Provenance) bool {
	return s.provenanceData != nil && (s.provenance.PlanKey == later.PlanKey || later.Supersedes(s.provenance))
}

// archiveOtherStudy moves a study that p does not supersede from directory to
// the archive, and returns its new path, or "" if there is no such study.
func (p *Plan) archiveOtherStudy(directory string) (string, error) {
	s, err := readSnapshot(directory)
	if err != nil || s.isSupersededBy(p.getProvenance()) || s.provenanceData == nil && !s.hasReport() {
		return "", err
	}
	if s.provenanceData != nil {
		isComplete := s.hasReport() && len(s.reportFiles) == len(s.manifest)
		if err := p.pruneArchive(directory, s.provenance, isComplete); err != nil {
			return "", err
		}
	}
	archivePath, err := s.copyToArchive()
	if err != nil {
		return "", err
	}
	if err := s.removeReport(); err != nil {
		return "", err
	}
	if s.provenanceData != nil {
		if err := os.Remove(filepath.Join(directory, ProvenanceFile)); err != nil {
			return "", err
		}
	}
	return archivePath, p.writeProvenance(directory)
}

// copyToArchive creates the copy atomically, so an interruption cannot split a report.
func (s snapshot) copyToArchive() (string, error) {
	root := filepath.Join(s.directory, archiveDirectory)
	if err := os.MkdirAll(root, 0o777); err != nil {
		return "", err
	}
	temporaryPath, release, err := atomicfile.MkdirTemp(root, 0o777)
	if err != nil {
		return "", err
	}
	defer release()
	files := maps.Clone(s.reportFiles)
	if s.provenanceData != nil {
		files[ProvenanceFile] = s.provenanceData
	}
	for name, content := range files {
		path := filepath.Join(temporaryPath, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return "", err
		}
		if err := store.WriteFile(path, content); err != nil {
			return "", err
		}
		if info, err := os.Stat(filepath.Join(s.directory, name)); err == nil {
			_ = os.Chmod(path, info.Mode().Perm()) // Some file systems have no permissions.
		}
	}
	if s.hasReport() {
		if err := s.manifest.Write(temporaryPath); err != nil {
			return "", err
		}
	}
	stem := filepath.Join(root, s.getArchiveName())
	path := stem
	for n := 2; ; n++ {
		if _, err := os.Lstat(path); err != nil {
			return path, os.Rename(temporaryPath, path)
		}
		path = fmt.Sprintf("%s-%d", stem, n)
	}
}

// getArchiveName derives a directory name from the study's title or first corpus.
func (s snapshot) getArchiveName() string {
	const maxNameLength = 50 // In runes: at most 200 bytes, below every name length limit.
	corpusName := "report"
	if len(s.provenance.Datasets) > 0 {
		corpusName = s.provenance.Datasets[0].Name
	}
	return sanitiseFileName(fmt.Sprintf("%.*s", maxNameLength, cmp.Or(s.provenance.Title, corpusName)))
}

// removeReport removes the unmodified report files, their manifest, and the subdirectories that become empty.
func (s snapshot) removeReport() error {
	for _, name := range append(slices.Collect(maps.Keys(s.reportFiles)), manifest.FileName) {
		if err := os.Remove(filepath.Join(s.directory, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if parent := filepath.Dir(name); parent != "." {
			removeEmptyDirectory(filepath.Join(s.directory, parent))
		}
	}
	return nil
}

// removeEmptyDirectory checks the type because os.Remove also removes a symbolic link to a non-empty directory.
func removeEmptyDirectory(path string) {
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.Remove(path)
	}
}

// pruneArchive removes the archived studies that are superseded by the provenance later, except for
// files that the user added or edited. Reports are removed only if laterHasReport.
func (p *Plan) pruneArchive(directory string, later record.Provenance, laterHasReport bool) error {
	root := filepath.Join(directory, archiveDirectory)
	atomicfile.RemoveAbandoned(root)
	entries, _ := os.ReadDir(root) // The archive directory usually does not exist.
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		s, err := readSnapshot(filepath.Join(root, entry.Name()))
		if err != nil || !s.isSupersededBy(later) || s.hasReport() && !laterHasReport {
			continue
		}
		if !isGeneratedProvenance(p.directory, s.provenance.PlanKey, s.provenanceData) {
			continue
		}
		if err := s.removeReport(); err != nil {
			return err
		}
		if err := os.Remove(filepath.Join(s.directory, ProvenanceFile)); err != nil {
			return err
		}
		_ = os.Remove(filepath.Join(s.directory, lockFile))
		removeEmptyDirectory(s.directory)
		removeEmptyDirectory(root)
	}
	return nil
}
