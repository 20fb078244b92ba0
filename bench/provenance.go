package bench

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tagbench/tagbench/bench/internal/record"
	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/internal/manifest"
)

// ProvenanceFile describes the study whose report is in the same directory or,
// if there is no report, the study that was last run in that directory.
const ProvenanceFile = "provenance.json"

func (p *Plan) getProvenance() record.Provenance { return record.NewProvenance(&p.definition, p.key) }

// readProvenance returns the parsed ProvenanceFile of directory and its bytes.
// If the file cannot be parsed, it returns the bytes together with the error.
func readProvenance(directory string) (record.Provenance, []byte, error) {
	path := filepath.Join(directory, ProvenanceFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return record.Provenance{}, nil, err
	}
	provenance, ok := record.DecodeProvenance(data)
	if !ok {
		return provenance, data, fmt.Errorf("%s is corrupt or was not written by tagbench", path)
	}
	return provenance, data, nil
}

// isGeneratedProvenance reports whether data is the unmodified provenance of the plan with key in resultDirectory.
func isGeneratedProvenance(resultDirectory string, key store.Key, data []byte) bool {
	plan, err := openPlan(resultDirectory, key)
	if err != nil {
		return false
	}
	expected, err := plan.getProvenance().Encode()
	return err == nil && bytes.Equal(data, expected)
}

// writeProvenance writes the provenance of p to the ProvenanceFile of directory. A file that
// the user wrote or edited is renamed, unless it already describes p.
func (p *Plan) writeProvenance(directory string) error {
	path := filepath.Join(directory, ProvenanceFile)
	existing, existingData, _ := readProvenance(directory)
	if existing.PlanKey == p.key {
		return nil
	}
	data, err := p.getProvenance().Encode()
	if err != nil {
		return err
	}
	if _, err := os.Lstat(path); err == nil && !isGeneratedProvenance(p.directory, existing.PlanKey, existingData) {
		if err := manifest.BackUp(path); err != nil {
			return err
		}
	}
	return store.WriteFile(path, data)
}

// rejectUnrecognisedProvenanceFile fails if directory is not yet a result directory and has a
// ProvenanceFile from another program, which suggests that it is a data directory.
func rejectUnrecognisedProvenanceFile(directory string) error {
	if _, data, err := readProvenance(directory); err != nil && data != nil && !hasStore(directory) {
		return fmt.Errorf("%w; move the file or use a result directory other than %s", err, directory)
	}
	return nil
}
