package bench

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
)

// StoreDirectory is the subdirectory of a result directory that holds its records.
const StoreDirectory = store.Directory

// ErrWrite wraps a failure to write to the result directory.
var ErrWrite = store.ErrWrite

// pendingKey is the key of the record that identifies the most recently started plan. The
// record exists while the result directory's ProvenanceFile may describe another plan.
var pendingKey = store.HashParts("pending")

// reportPolicy determines how the report of a different study is handled when a plan is saved.
type reportPolicy int

const (
	// archiveReport moves the report and its provenance to archiveDirectory.
	archiveReport reportPolicy = iota
	// keepReport keeps the report and its provenance in the result directory until Publish.
	keepReport
)

// Stage stores the plan with its samples and folds, and makes it the result directory's
// current study. An existing report and its provenance are not moved until Publish.
// Without Stage, Run and Submit store the plan and first archive a different study's report.
func (p *Plan) Stage() error { return p.save(keepReport) }

// save stores the plan and makes it the current study, unless it is already saved.
func (p *Plan) save(policy reportPolicy) error {
	if p.key != "" {
		return nil
	}
	err := p.saveRecords()
	if err == nil {
		err = p.setCurrentStudy(policy)
	}
	if err != nil {
		p.key = "" // A later call retries.
	}
	return err
}

func (p *Plan) saveRecords() error {
	if p.key != "" {
		return nil
	}
	if err := p.records.Create(); err != nil {
		return err
	}
	encoded, err := p.definition.Encode()
	if err != nil {
		return err
	}
	key := p.unsaved.addRecord(store.Plans, encoded)
	for id, data := range p.unsaved {
		if p.records.Has(id.kind, id.key) {
			continue
		}
		if err := p.records.Put(id.kind, id.key, data); err != nil {
			return err
		}
	}
	p.key = key
	clear(p.unsaved)
	return nil
}

func (p *Plan) setCurrentStudy(policy reportPolicy) error {
	unlock, err := lockDirectory(p.directory)
	if err != nil {
		return err
	}
	defer unlock()
	if policy == keepReport {
		if err := p.records.Put(store.Pending, pendingKey, []byte(p.key)); err != nil {
			return err
		}
		if existing, err := readSnapshot(p.directory); err != nil || existing.hasReport() {
			return err
		}
	} else {
		p.records.Remove(store.Pending, pendingKey)
	}
	if _, err := p.archiveOtherStudy(p.directory); err != nil {
		return err
	}
	return p.writeProvenance(p.directory)
}

func hasStore(directory string) bool {
	_, err := os.Stat(filepath.Join(directory, store.Directory))
	return err == nil
}

// Open returns the plan of the study that was last run in a result directory, or that of
// an archived study in its earlier-studies subdirectory. It reads none of the study's corpora.
func Open(directory string) (*Plan, error) {
	records, err := store.Open(directory)
	if err != nil {
		return nil, err // A newer format may contain none of the files that are read below.
	}
	pending, err := records.Get(store.Pending, pendingKey)
	if err == nil {
		return openPlan(directory, store.Key(pending))
	}
	if errors.Is(err, store.ErrCorrupt) {
		return nil, addRepairHint(err)
	}
	resultDirectory := directory
	parent, _ := filepath.Abs(filepath.Join(directory, ".."))
	if !hasStore(directory) && filepath.Base(parent) == archiveDirectory {
		resultDirectory = filepath.Join(directory, "..", "..")
	}
	current, _, err := readProvenance(directory)
	if errors.Is(err, fs.ErrNotExist) || !hasStore(resultDirectory) {
		return nil, fmt.Errorf(
			"%s is not a result directory; expected the output of 'tagbench compare' or 'tagbench run'", directory)
	}
	if err != nil {
		return nil, addRepairHint(err)
	}
	return openPlan(resultDirectory, current.PlanKey)
}

func openPlan(directory string, key store.Key) (*Plan, error) {
	records, err := store.Open(directory)
	if err != nil {
		return nil, err
	}
	p := &Plan{directory: directory, records: records, key: key}
	if p.definition, err = record.GetPlan(records, key); err != nil {
		return nil, addRepairHint(err)
	}
	for _, d := range p.definition.Datasets {
		p.samples = append(p.samples, sync.OnceValues(func() (*record.Sample, error) {
			data, err := records.Get(store.Samples, d.SampleKey)
			if err != nil {
				return nil, addRepairHint(err)
			}
			return record.DecodeSample(data)
		}))
	}
	return p, nil
}

// addRepairHint appends the remedy to the error of a missing or corrupt record.
func addRepairHint(err error) error {
	return fmt.Errorf("%w; rerun the study to repair the result directory", err)
}

// Directory returns the plan's result directory.
func (p *Plan) Directory() string { return p.directory }

// Command returns the command line that runs or resumes the study.
func (p *Plan) Command() string { return p.definition.Study.Origin.Command }
