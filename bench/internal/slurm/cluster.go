package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// clusterVariables are the defaults of --clusters, in sbatch's order of precedence.
var clusterVariables = []string{"SLURM_CLUSTERS", "SBATCH_CLUSTERS"}

// getClusterList returns the comma-separated clusters of Extra or the environment.
func (r Request) getClusterList() string {
	list, _ := r.findOption("clusters")
	for _, variable := range clusterVariables {
		list = cmp.Or(list, os.Getenv(variable))
	}
	return list
}

// ListClusters returns the clusters specified by request, with "all" expanded.
func (c Client) ListClusters(ctx context.Context, request Request) ([]string, error) {
	list := request.getClusterList()
	if !strings.EqualFold(list, "all") {
		// Slurm stores cluster names in lower case.
		return strings.Fields(strings.ReplaceAll(strings.ToLower(list), ",", " ")), nil
	}
	output, err := c.runOnCluster(ctx, list, "squeue", "--me", "--format=%F")
	if err != nil {
		return nil, err
	}
	var clusters []string
	for line := range strings.Lines(output) {
		if name, isHeading := strings.CutPrefix(line, "CLUSTER: "); isHeading {
			clusters = append(clusters, strings.TrimSpace(name))
		}
	}
	if clusters == nil {
		return nil, fmt.Errorf("squeue --clusters=%s returned no cluster names", list)
	}
	return clusters, nil
}

// Target is the set of clusters to which jobs may be submitted.
type Target struct {
	// Clusters lists the candidate clusters for sbatch.
	Clusters []string
	// ArrayLimit is the maximum task count of an array on all of Clusters, or 0
	// if one of them allows no arrays.
	ArrayLimit int
}

// SelectTarget returns the requested clusters that are reachable, or the local
// one if none is requested. Dependencies do not cross clusters, so the cluster
// of the queued jobs is the only choice if there are any.
func (c Client) SelectTarget(ctx context.Context, requested []string, queued []JobID) (Target, error) {
	candidates := requested
	if len(queued) > 0 {
		cluster := queued[0].Cluster
		isSplit := slices.ContainsFunc(queued, func(id JobID) bool { return id.Cluster != cluster })
		if isSplit || len(requested) > 0 && !slices.Contains(requested, cluster) {
			return Target{}, fmt.Errorf(
				"new jobs cannot depend on jobs queued on another cluster (%s); wait for them, or run: scancel %s",
				cluster, strings.Join(c.FormatCancelArguments(queued), " "))
		}
		candidates = []string{cluster}
	} else if len(requested) == 0 {
		candidates = []string{c.localCluster}
	}
	var clusters []string
	var limits []int
	var failures []error
	for _, cluster := range candidates {
		limit, err := c.readArrayLimit(ctx, cluster)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		clusters = append(clusters, cluster)
		limits = append(limits, limit)
	}
	if clusters == nil {
		return Target{}, errors.Join(failures...)
	}
	return Target{Clusters: clusters, ArrayLimit: slices.Min(limits)}, nil
}

func (c Client) readConfig(ctx context.Context, cluster string) (string, error) {
	return c.runOnCluster(ctx, cluster, "scontrol", "show", "config")
}

func (c Client) readArrayLimit(ctx context.Context, cluster string) (int, error) {
	config, err := c.readConfig(ctx, cluster)
	if err != nil {
		return 0, err
	}
	return parseArrayLimit(config)
}

var (
	clusterNamePattern = regexp.MustCompile(`(?m)^ClusterName\s*=\s*(\S+)`)
	arrayLimitPattern  = regexp.MustCompile(`(?mi)(?:^MaxArraySize\s*=\s*|\bmax_array_tasks=)(\d+)`)
)

func parseClusterName(config string) string {
	if match := clusterNamePattern.FindStringSubmatch(config); match != nil {
		return match[1]
	}
	return ""
}

func parseArrayLimit(config string) (int, error) {
	var limits []int
	for _, match := range arrayLimitPattern.FindAllStringSubmatch(config, -1) {
		if limit, err := strconv.Atoi(match[1]); err == nil {
			limits = append(limits, limit)
		}
	}
	if limits == nil {
		return 0, errors.New("missing MaxArraySize in the output of 'scontrol show config'")
	}
	return slices.Min(limits), nil
}
