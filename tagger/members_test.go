package tagger_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tagbench/tagbench/tagger"
)

// resolveGraph resolves the spec "root" in graph, which maps each name to the names of its members.
// Every spec is probabilistic except "baseline".
func resolveGraph(graph map[string][]string) ([]*tagger.Spec, error) {
	specs := map[string]*tagger.Spec{}
	for name, members := range graph {
		trainer := &tagger.Trainer{Probabilistic: name != "baseline"}
		if members != nil {
			trainer.ListMembers = func(tagger.Settings) []string { return members }
		}
		specs[name] = &tagger.Spec{Name: name, Trainer: trainer}
	}
	return tagger.ResolveMembers(specs["root"], func(name string) (*tagger.Spec, error) {
		if specs[name] == nil {
			return nil, fmt.Errorf("unknown tagger %q", name)
		}
		return specs[name], nil
	})
}

func joinNames(specs []*tagger.Spec) string {
	var names []string
	for _, spec := range specs {
		names = append(names, spec.Name)
	}
	return strings.Join(names, " ")
}

func TestResolveMembersListsEachSpecOnceAfterItsMembers(t *testing.T) {
	graph := map[string][]string{"root": {"inner", "b", "a"}, "inner": {"a", "b"}, "a": nil, "b": nil}
	order, err := resolveGraph(graph)
	if err != nil {
		t.Fatal(err)
	}
	if actual := joinNames(order); actual != "a b inner root" {
		t.Fatalf("order = %s, expected a b inner root", actual)
	}
	if actual := joinNames(order[3].Members); actual != "inner b a" {
		t.Errorf("members of root = %s, expected inner b a", actual)
	}
}

func TestResolveMembersRejectsInvalidMembers(t *testing.T) {
	for expected, graph := range map[string]map[string][]string{
		"root is its own member (root, inner, root)":        {"root": {"inner"}, "inner": {"root"}},
		`member of root: unknown tagger "a"`:                {"root": {"a"}},
		"member baseline does not output tag probabilities": {"root": {"baseline"}, "baseline": nil},
	} {
		if _, err := resolveGraph(graph); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected it to contain %q", err, expected)
		}
	}
}
