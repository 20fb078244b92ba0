package main

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// mockSlurmScript emulates sbatch, squeue and scontrol of the clusters home, east
// and west. Jobs stay queued, in one file for each cluster. Of several clusters,
// sbatch selects the last with an empty queue.
const mockSlurmScript = `#!/bin/sh
cd "${0%/*}"
program=${0##*/}
clusters=$SLURM_CLUSTERS
[ "$program" = sbatch ] && clusters=${clusters:-$SBATCH_CLUSTERS}
last=0
for argument; do
  case $previous in -M) clusters=$argument; esac
  case $argument in
    --clusters=* | --cluster=*) clusters=${argument#*=} ;;
    --job-name=* | --name=*) name=${argument#*=} ;;
    --array=*) last=${argument##*-} ;;
    --noheader) noheader=1 ;;
  esac
  previous=$argument
done
[ "$clusters" = all ] && clusters=home,east,west
candidates=$(echo "${clusters:-${MOCK_LOCAL_CLUSTER:-home}}" | tr , ' ')
for cluster in $candidates; do
  [ -f "$cluster" ] || { echo "No cluster '$cluster' known by database." >&2; exit 1; }
  [ -s "$cluster" ] || idle=$cluster
done
case $program in
  scontrol)
    [ "$cluster" = "$candidates" ] || exit 1
    printf 'ClusterName = %s\nMaxArraySize = 2\n' "$cluster" ;;
  squeue)
    for cluster in $candidates; do
      [ "$noheader" ] || echo "CLUSTER: $cluster"
      echo "$name" | tr , '\n' | grep -F -f - "$cluster" || true
    done ;;
  sbatch)
    case "$MOCK_REJECT_REPORT$(cat)" in 1*--report*) exit 1; esac
    cluster=${idle:-$cluster}
    echo "$*" >>submissions
    number=$(grep -c '' submissions)
    for index in $(seq 0 "$last"); do echo "$name $number $index PENDING"; done >>"$cluster"
    echo "$number${clusters:+;$cluster}" ;;
esac
`

// mockStudy has three tasks in two arrays, and the report job.
const mockStudy = "compare toy.tsv --taggers baseline --folds 3 --pack 0 --out results --slurm "

// installMockSlurm changes to a directory with a corpus and the mock's state.
func installMockSlurm(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the mock is a shell script")
	}
	directory := t.TempDir()
	t.Chdir(directory)
	writeSyntheticCorpus(t, "toy.tsv", 300)
	for _, program := range []string{"sbatch", "squeue", "scontrol"} {
		if err := os.WriteFile(program, []byte(mockSlurmScript), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"home", "east", "west", "submissions"} {
		writeFile(t, name, "")
	}
	t.Setenv("PATH", directory+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("SLURM_CLUSTERS", "")
	t.Setenv("SBATCH_CLUSTERS", "")
}

func expectSubmissionCount(t *testing.T, expected int) {
	t.Helper()
	if submissions := readFile(t, "submissions"); strings.Count(submissions, "\n") != expected {
		t.Errorf("expected %d submissions:\n%s", expected, submissions)
	}
}

func TestCommandsUseTheSubmissionCluster(t *testing.T) {
	for _, test := range []struct{ flags, variable string }{
		{flags: "--sbatch=--clusters=west"},
		{flags: "--sbatch=-M --sbatch=west"},
		{flags: "--sbatch=--cluster=east,west"},
		{flags: "--sbatch=--clusters=all"},
		{variable: "SBATCH_CLUSTERS"},
		{variable: "SLURM_CLUSTERS"},
	} {
		t.Run(test.flags+test.variable, func(t *testing.T) {
			installMockSlurm(t)
			if test.variable != "" {
				t.Setenv(test.variable, "west")
			}
			expectCommand(t, mockStudy+test.flags, exitSuccess, "Submitted 3 jobs",
				"Cancel: scancel --clusters=west 1 2 3\n")
			expectSubstrings(t, readFile(t, "submissions"), "--dependency=afterany:1:2\n")
			expectCommand(t, mockStudy+test.flags, exitSuccess, "3 already on Slurm")
			t.Setenv("SBATCH_CLUSTERS", "")
			t.Setenv("SLURM_CLUSTERS", "east")
			expectCommand(t, "status results", exitSuccess, "(3 of them on Slurm)",
				"Slurm jobs: --clusters=west 1 2 3\n")
			expectCommand(t, mockStudy, exitSuccess, "3 already on Slurm")
			expectSubmissionCount(t, 3)
		})
	}
}

func TestLocalSubmissionIsFoundFromAnotherCluster(t *testing.T) {
	installMockSlurm(t)
	expectCommand(t, mockStudy, exitSuccess, "Cancel: scancel 1 2 3\n")
	t.Setenv("MOCK_LOCAL_CLUSTER", "east")
	expectCommand(t, mockStudy, exitSuccess, "3 already on Slurm", "scancel --clusters=home 1 2 3\n")
}

func TestResubmissionUsesClusterOfQueuedJobs(t *testing.T) {
	installMockSlurm(t)
	expectCommand(t, mockStudy+"--sbatch=--clusters=nowhere", exitFailure, "No cluster 'nowhere'")
	expectCommand(t, mockStudy+"--sbatch=--clusters=west", exitSuccess)
	_, remaining, _ := strings.Cut(readFile(t, "west"), "\n")
	writeFile(t, "west", remaining)
	expectCommand(t, mockStudy+"--sbatch=--clusters=east", exitFailure, "scancel --clusters=west 1 2 3")
	expectCommand(t, mockStudy+"--sbatch=--clusters=west,east", exitSuccess, "Submitted 1 job",
		"--clusters=west 1 2 3 4 5\n")
}

func TestRejectedReportJobIsResubmitted(t *testing.T) {
	installMockSlurm(t)
	expectCommand(t, mockStudy, exitSuccess)
	_, remaining, _ := strings.Cut(readFile(t, "home"), "\n")
	writeFile(t, "home", remaining)
	t.Setenv("MOCK_REJECT_REPORT", "1")
	expectCommand(t, mockStudy, exitFailure, "to submit the remaining jobs")
	t.Setenv("MOCK_REJECT_REPORT", "")
	expectCommand(t, mockStudy, exitSuccess, "Submitted 0 jobs")
	expectSubstrings(t, readFile(t, "submissions"), "--dependency=afterany:1:2:3:4\n")
}

func TestBatchesWithoutClusterAreFound(t *testing.T) {
	for _, flags := range []string{"", "--sbatch=--clusters=west"} {
		installMockSlurm(t)
		expectCommand(t, mockStudy+flags, exitSuccess)
		for key, record := range readStoredRecords(t, "results", "batches") {
			var withoutCluster struct{ Plan, Tasks json.RawMessage }
			if err := json.Unmarshal([]byte(record[:len(record)-crc32.Size]), &withoutCluster); err != nil {
				t.Fatal(err)
			}
			data, _ := json.Marshal(withoutCluster)
			checksum := crc32.Checksum(append([]byte("batches"+key), data...), crc32.MakeTable(crc32.Castagnoli))
			writeFile(t, "results/store/batches/"+key, string(binary.LittleEndian.AppendUint32(data, checksum)))
		}
		expectCommand(t, mockStudy+flags, exitSuccess, "3 already on Slurm")
		expectSubmissionCount(t, 3)
	}
}

func TestUnsupportedSbatchOptionSubmitsNothing(t *testing.T) {
	installMockSlurm(t)
	expectCommand(t, mockStudy+"--sbatch=--array=0", exitUsage, `unsupported sbatch option "--array=0"`)
	expectSubmissionCount(t, 0)
}
