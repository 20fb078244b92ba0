package catalog

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/tagbench/tagbench/brown"
	"github.com/tagbench/tagbench/external"
	"github.com/tagbench/tagbench/internal/kernel"
	"github.com/tagbench/tagbench/internal/synth"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
	"github.com/tagbench/tagbench/wordvec"
)

// digestFile contains one line per trainer and revision: name, revision and digest. It is append-only.
const digestFile = "testdata/training-digests.tsv"

// Stored predictions are keyed by revision, so a change to training must increment it.
func TestTrainingMatchesItsRevision(t *testing.T) {
	if runtime.GOARCH != "amd64" || !cpu.X86.HasFMA {
		t.Skip("the digests require amd64 with FMA, because package math's results are platform-dependent")
	}
	const disableSIMD = "cpu.avx2=off"
	if kernel.InstructionSet() != "portable" {
		if os.Getenv("GODEBUG") == disableSIMD {
			t.Fatalf("GODEBUG=%s selects %s kernels, expected portable", disableSIMD, kernel.InstructionSet())
		}
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$")
		child.Env = append(os.Environ(), "GODEBUG="+disableSIMD)
		if output, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	pinned, err := os.ReadFile(digestFile)
	testutil.RequireNoError(t, err)
	checkDigest := func(name string, revision int, trained []byte) {
		key := fmt.Sprintf("%s\t%d\t", name, revision)
		line := fmt.Sprintf("%s%.12x\n", key, sha256.Sum256(trained))
		if !strings.Contains("\n"+string(pinned), "\n"+key) {
			t.Errorf("add this line to %s:\n%s", digestFile, line)
		} else if !strings.Contains("\n"+string(pinned), "\n"+line) {
			t.Errorf("%s: training digest changed at revision %d; increment the revision", name, revision)
		}
	}

	sentences := synth.Generate(1, 30, 250)
	var heldOut [][]string
	for _, sentence := range synth.Generate(1, 30, 3000)[len(sentences):] {
		heldOut = append(heldOut, sentence.Words)
	}
	for _, trainer := range All() {
		if trainer == external.Trainer {
			continue
		}
		training := prepareTraining(t, trainer, sentences)
		delete(training.Settings, "epochs") // The revision also covers the default training schedule.
		model := testutil.FitModel(t, trainer, training)
		var trained tagger.Encoder
		if trainer.ListMembers == nil { // A serialised ensemble consists of its members' model files.
			model.Encode(&trained)
		}
		checkDigest(trainer.Name, trainer.Revision, fmt.Append(trained.Data(), tagAndValidate(t, model, heldOut)))
	}

	text := func(yield func([]string, error) bool) {
		for _, words := range heldOut {
			if !yield(words, nil) {
				return
			}
		}
	}
	var file bytes.Buffer
	clusters, err := brown.Train(t.Context(), text, tagger.Settings{"clusters": "8", "min-count": "2"}, 1, nil)
	testutil.RequireNoError(t, err)
	testutil.RequireNoError(t, brown.Write(&file, clusters))
	checkDigest("brown", brown.Revision, file.Bytes())
	file.Reset()
	vectors, err := wordvec.Train(t.Context(), text, tagger.Settings{"dim": "8", "min-count": "2"}, 1, 1, nil)
	testutil.RequireNoError(t, err)
	testutil.RequireNoError(t, wordvec.Write(&file, vectors))
	checkDigest("vectors", wordvec.Revision, file.Bytes())
}
