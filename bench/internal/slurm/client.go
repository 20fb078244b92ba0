// Package slurm submits job arrays and reads the queue through Slurm's own
// commands: sbatch, squeue and scontrol.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Client addresses clusters by name. The empty name is the local cluster.
type Client struct {
	// localCluster is empty if the local controller is unreachable.
	localCluster string
}

// NewClient looks up the name of the local cluster.
func NewClient(ctx context.Context) Client {
	// A login node may have only remote clusters. Otherwise the next command reports the error.
	config, _ := Client{}.readConfig(ctx, "")
	return Client{localCluster: parseClusterName(config)}
}

func (c Client) isLocal(cluster string) bool {
	return cluster == "" || cluster == c.localCluster
}

// runOnCluster omits --clusters for the local cluster, because the option requires slurmdbd.
func (c Client) runOnCluster(ctx context.Context, cluster, program string, args ...string) (string, error) {
	if !c.isLocal(cluster) {
		args = slices.Concat([]string{"--clusters=" + cluster}, args)
	}
	return runCommand(ctx, "", program, args...)
}

func runCommand(ctx context.Context, input, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var stderr bytes.Buffer
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &stderr
	cmd.Env = slices.DeleteFunc(os.Environ(), isConflictingVariable)
	output, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s not found in PATH; run tagbench on a Slurm login node", program)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, strings.TrimSpace(stderr.String()))
	}
	return string(output), nil
}

// isConflictingVariable matches the environment variables that would hide queued
// jobs, redirect a command to another cluster or turn a single job into an array.
func isConflictingVariable(assignment string) bool {
	name, _, _ := strings.Cut(assignment, "=")
	return strings.HasPrefix(name, "SQUEUE_") || slices.Contains(clusterVariables, name) || name == "SBATCH_ARRAY_INX"
}
