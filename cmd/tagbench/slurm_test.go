package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// requireSlurm skips the test unless Slurm responds and SLURM_CONF is set, so that "go test" on a login node
// submits nothing by default.
func requireSlurm(t *testing.T) {
	t.Helper()
	if os.Getenv("SLURM_CONF") == "" || exec.Command("sinfo").Run() != nil {
		t.Skip("SLURM_CONF is unset, or sinfo failed")
	}
}

func runSlurmCommand(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, out)
	}
	return string(out)
}

// submitStudy submits a study, and returns the command's output and the Slurm job IDs.
func submitStudy(t *testing.T, args ...string) (out string, ids []string) {
	t.Helper()
	out = newProcess(t, append(args, "--slurm")).mustRun(t)
	if match := regexp.MustCompile(`scancel (.*)`).FindStringSubmatch(out); match != nil {
		ids = strings.Fields(match[1])
		t.Cleanup(func() { _ = exec.Command("scancel", ids...).Run() })
	}
	return out, ids
}

func waitUntil(t *testing.T, description string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !condition(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timeout waiting for %s\n%s", description, runSlurmCommand(t, "squeue"))
		}
	}
}

func waitForSlurmJobs(t *testing.T, ids []string) {
	t.Helper()
	waitUntil(t, "the queue to empty", func() bool {
		time.Sleep(250 * time.Millisecond)
		return runSlurmCommand(t, "squeue", "--noheader", "--jobs="+strings.Join(ids, ",")) == ""
	})
}

func TestSlurmPredictionsMatchLocalRun(t *testing.T) {
	requireSlurm(t)
	root := filepath.Join(t.TempDir(), `it's "a" $HOME 100%j %`)
	corpus := writeSyntheticCorpus(t, filepath.Join(root, `my 'corpus' "$x" %a.tsv`), 900)
	text := filepath.Join(root, "text $1.txt")
	writeFile(t, text, regexp.MustCompile(`\t.*\n`).ReplaceAllString(readFile(t, corpus), " "))
	t.Chdir(root)
	study := buildNeuralStudyArguments(corpus, 150, "--text", text, "--set", "clusters.clusters=8", "--set",
		"clusters.min-count=2", "--set", "vectors.dim=8", "--set", "vectors.min-count=2", "--out")
	reference := filepath.Join(root, "reference")
	directory := filepath.Join(root, "out %A")
	newProcess(t, append(study, reference, "--checkpoint-every", "1h")).mustRun(t)
	readStatus := func() string { return newProcess(t, []string{"status", directory}).mustRun(t) }

	// Held jobs stay in the queue, so the second submission must add none.
	partition := strings.Fields(runSlurmCommand(t, "sinfo", "--noheader", "--format=%R"))[0]
	out, ids := submitStudy(t,
		append(study, directory, "--sbatch=--hold", "--partition", partition, "--account", "lab", "--time", "17",
			"--memory", "700M")...)
	expectSubstrings(t, out, "Submitted 11 jobs in 3 tasks")
	expectSubstrings(t, runSlurmCommand(t, "scontrol", "show", "job", ids[2]), "Account=lab", "TimeLimit=00:17:00",
		"MinMemoryNode=700M", "Dependency=afterany:"+ids[0])
	expectSubstrings(t, readStatus(), "0 done, 0 running, 0 failed, 11 waiting (11 of them on Slurm)")
	out, _ = submitStudy(t, append(study, directory)...)
	expectSubstrings(t, out, "Submitted 0 jobs in 0 tasks; 11 already on Slurm")

	runSlurmCommand(t, "scontrol", "release", strings.Join(ids, ","))
	waitUntil(t, "a checkpoint", func() bool {
		entries, _ := os.ReadDir(filepath.Join(directory, "store", "checkpoints"))
		return len(entries) > 0 && !strings.HasPrefix(entries[len(entries)-1].Name(), ".")
	})
	runSlurmCommand(t, "scancel", ids...)
	waitForSlurmJobs(t, ids)
	expectSubstrings(t, readStatus(), "0 running, 0 failed", "To resume")
	stored := len(readStoredRecords(t, directory, "predictions"))

	out, ids = submitStudy(t, append(study, directory, "--pack", "0")...)
	expectSubstrings(t, out, "Submitted "+formatCount(9-stored, "job")+" in "+formatCount(9-stored, "task"))
	waitForSlurmJobs(t, ids)
	expectSameResults(t, directory, reference)
	if logs, _ := os.ReadDir(filepath.Join(directory, "slurm-logs")); len(logs) <= 9-stored {
		t.Errorf("got logs %v, expected more than %d", logs, 9-stored)
	}
	out, _ = submitStudy(t, append(study, directory)...)
	expectSubstrings(t, out, "nothing to submit", "Verdict")
}

// A wrapper of scontrol reports the limit, and the real Slurm runs the tasks.
func TestSlurmArrayLimit(t *testing.T) {
	requireSlurm(t)
	root := t.TempDir()
	corpus := writeSyntheticCorpus(t, filepath.Join(root, "toy.tsv"), 300)
	t.Setenv("PATH", root+string(os.PathListSeparator)+os.Getenv("PATH"))
	for limit, submissions := range map[string]int{"2": 3, "0": 4} {
		if err := os.WriteFile(filepath.Join(root, "scontrol"), []byte("#!/bin/sh\necho MaxArraySize = "+limit+"\n"),
			0o755); err != nil {
			t.Fatal(err)
		}
		directory := filepath.Join(root, `back\slash %j `+limit)
		_, ids := submitStudy(t, "compare", corpus, "--taggers", "baseline", "--folds", "3", "--pack", "0", "--out",
			directory)
		waitForSlurmJobs(t, ids)
		if len(ids) != submissions || readStudyScores(t, directory)["toy,baseline"] == "" {
			t.Errorf("MaxArraySize %s: got job IDs %v, expected %d and a score", limit, ids, submissions)
		}
	}
}

func TestSlurmOptionsReplaceDefaults(t *testing.T) {
	requireSlurm(t)
	corpus := writeSyntheticCorpus(t, filepath.Join(t.TempDir(), "toy.tsv"), 300)
	for _, test := range []struct{ flags, variable, expected string }{
		{flags: "--sbatch=--mem-per-cpu=300M", expected: "MinMemoryCPU=300M"},
		{flags: "--sbatch=--mem-per-c --sbatch=300M --memory 1G", expected: "MinMemoryCPU=300M"},
		{flags: "--sbatch=--mem=300M --sbatch=-Q", expected: "MinMemoryNode=300M"},
		{variable: "SBATCH_MEM_PER_CPU=300M", expected: "MinMemoryCPU=300M"},
		{variable: "SBATCH_MEM_PER_CPU=300M", flags: "--memory 1G", expected: "MinMemoryNode=1G"},
		{variable: "SBATCH_ARRAY_INX=0-1", flags: "--sbatch=--job-name=mine", expected: "JobName=tagbench-"},
		{flags: "--sbatch=--dependency=singleton", expected: "JobState=PENDING"},
	} {
		t.Run(test.variable+test.flags, func(t *testing.T) {
			if name, value, isSet := strings.Cut(test.variable, "="); isSet {
				t.Setenv(name, value)
			}
			study := []string{"compare", corpus, "--taggers", "baseline", "--folds", "2", "--sbatch=--hold", "--out",
				t.TempDir()}
			_, ids := submitStudy(t, append(study, strings.Fields(test.flags)...)...)
			if len(ids) != 2 {
				t.Fatalf("job IDs %v, expected an array and the report job", ids)
			}
			report := runSlurmCommand(t, "scontrol", "show", "job", ids[1])
			expectSubstrings(t, report, "afterany:"+ids[0], test.expected)
			if strings.Contains(report, "ArrayJobId") {
				t.Errorf("the report job is an array:\n%s", report)
			}
		})
	}
}
