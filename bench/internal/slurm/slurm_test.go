package slurm

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestBuildArguments(t *testing.T) {
	job := Job{
		Partition: "short", Account: "lab", Time: "1:00:00", Cores: 2, Memory: 1<<30 + 1, Extra: []string{"--qos=long"},
		Name: "name", TaskCount: 3, Dependencies: []JobID{{Number: 7}, {Number: 9}}, LogDirectory: "100%",
	}
	got := strings.Join(job.buildArguments(), " ") + " "
	for _, expected := range []string{
		"--array=0-2", "--cpus-per-task=2", "--mem=1025M", "--dependency=afterany:7:9",
		"--partition=short", "--account=lab", "--time=1:00:00", "--qos=long",
	} {
		if !strings.Contains(got, " "+expected+" ") {
			t.Errorf("%s is missing %s", got, expected)
		}
	}
	if !strings.Contains(got, "--output=100%%") {
		t.Errorf("%s has an unescaped percent sign", got)
	}
}

func TestParseArrayLimit(t *testing.T) {
	for config, expected := range map[string]int{
		"MaxJobCount = 10000\nMaxArraySize            = 1001\n":                                1001,
		"MaxArraySize = 100001\nSchedulerParameters = bf_continue,max_array_tasks=500,defer\n": 500,
		"MaxArraySize = 0\n": 0,
	} {
		if got, err := parseArrayLimit(config); got != expected || err != nil {
			t.Errorf("%q: got %d and error %v, expected %d", config, got, err, expected)
		}
	}
	if _, err := parseArrayLimit("nothing"); err == nil {
		t.Error("got no error for a configuration without MaxArraySize")
	}
}

func TestParseQueue(t *testing.T) {
	got := parseQueue("a 5 0 COMPLETING\na 5 1 RUNNING\na 5 12 PENDING\nb 8 N/A PENDING\n", "c")
	expected := []Task{{"a", JobID{"c", 5}, 1}, {"a", JobID{"c", 5}, 12}, {"b", JobID{"c", 8}, 0}}
	if !slices.Equal(got, expected) {
		t.Errorf("got %v", got)
	}
}

// If a site disables arrays, a result directory accumulates one job name for each submitted task.
func TestListTasksChunksLongNameLists(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the mock squeue is a shell script")
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	script := "#!/bin/sh\ncase $4 in *last) echo last 7 N/A RUNNING; esac\n"
	if err := os.WriteFile(filepath.Join(dir, "squeue"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	names := append(slices.Repeat([]string{strings.Repeat("n", 41)}, 4000), "last")
	tasks, err := Client{}.ListTasks(t.Context(), "", names)
	if err != nil || !slices.Equal(tasks, []Task{{"last", JobID{Number: 7}, 0}}) {
		t.Errorf("got %v, %v", tasks, err)
	}
}

func TestExtraOptionsReplaceOrExtendDefaults(t *testing.T) {
	const (
		cores      = "--cpus-per-task=2 "
		memory     = "--mem=1M "
		dependency = "--dependency=afterany:7"
	)
	for extra, expected := range map[string]string{
		"--mem-per-cpu=4G":        cores + dependency + " --mem-per-cpu=4G",
		"--mem-per-c 4G":          cores + dependency + " --mem-per-c 4G",
		"--mem-per-g=4G":          cores + dependency + " --mem-per-g=4G",
		"--mem 0":                 cores + dependency + " --mem 0",
		"--mem-bind=local":        cores + memory + dependency + " --mem-bind=local",
		"--comment=--mem":         cores + memory + dependency + " --comment=--mem",
		"--cpus-per-gpu=4":        memory + dependency + " --cpus-per-gpu=4",
		"--tres-per-task=cpu=4":   memory + dependency + " --tres-per-task=cpu=4",
		"--dep=afterok:3":         cores + memory + "--dependency=afterok:3,afterany:7",
		"-Hd 3":                   cores + memory + "--dependency=afterany:3,afterany:7 -H",
		"-QJname -M b --qos long": cores + memory + dependency + " --qos long",
		"--cluster-constraint=x":  cores + memory + dependency + " --cluster-constraint=x",
	} {
		job := Job{Cores: 2, Memory: 1 << 20, Extra: strings.Fields(extra), Dependencies: []JobID{{Number: 7}}}
		_, actual, _ := strings.Cut(strings.Join(job.buildArguments(), " "), ".log ")
		if err := job.Validate(); actual != expected || err != nil {
			t.Errorf("%s: arguments %q, error %v; expected %q", extra, actual, err, expected)
		}
	}
}

func TestUnsupportedOptionsAreRejected(t *testing.T) {
	for _, extra := range []string{
		"--array=0-3%1", "--arr 1", "-Ha1", "--wrap=true", "--test", "-dafterok:1?afterok:2", "-M", "-N1 : -N1",
	} {
		if err := (Request{Extra: strings.Fields(extra)}).Validate(); err == nil {
			t.Errorf("%s was accepted", extra)
		}
	}
}

func TestCancelArgumentsSpecifyEachCluster(t *testing.T) {
	ids := []JobID{{"home", 1}, {"away", 1}, {"away", 2}}
	for variable, expected := range map[string]string{
		"":     "--clusters=away 1 2 ; scancel 1",
		"away": "--clusters=away 1 2 ; scancel --clusters=home 1",
	} {
		t.Setenv("SLURM_CLUSTERS", variable)
		if actual := strings.Join(Client{"home"}.FormatCancelArguments(ids), " "); actual != expected {
			t.Errorf("SLURM_CLUSTERS=%s: %q, expected %q", variable, actual, expected)
		}
	}
}
