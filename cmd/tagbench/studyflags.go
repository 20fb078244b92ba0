package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/dataset"
)

// baselineTagger is added to every study, as a reference for the other scores.
const baselineTagger = "baseline"

// studyFlags are the flags of compare and run that override a study's protocol and options.
type studyFlags struct {
	protocol   bench.Protocol
	split      string
	tokenCount int
	// assignments and gridAssignments are the values of --set and --grid.
	assignments, gridAssignments []string
}

func (f *studyFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	defaults := bench.DefaultProtocol()
	flags.StringArrayVar(&f.assignments, "set", nil,
		"set an option, as `TAGGER.OPTION=VALUE`; TAGGER may also be clusters or vectors (repeatable)")
	flags.StringArrayVar(&f.gridAssignments, "grid", nil,
		"grid-search an option, as `TAGGER.OPTION=A,B,C` (repeatable)")
	flags.IntVar(&f.tokenCount, "tokens", bench.DefaultTokenCount,
		"sample `N` tokens of each corpus, or 0 for all; an official split is sampled only if this is set")
	flags.StringVar(&f.split, "split", string(defaults.Split), "split `METHOD`: cv, document, contiguous or official")
	flags.IntVar(&f.protocol.Folds, "folds", defaults.Folds, "split each corpus into `N` folds")
	flags.IntVar(&f.protocol.RunFolds, "run-folds", 0, "run only the first `N` folds (default: all)")
	flags.IntVar(&f.protocol.Seeds, "seeds", 0, "train each tagger with `N` seeds, starting at --seed "+
		"(default: 3 for one fold, 2 for up to four, otherwise 1; 1 for a deterministic tagger)")
	flags.IntSliceVar(&f.protocol.Curve, "curve", nil, "add a learning curve at these training `SIZES`, in tokens")
	flags.StringSliceVar(&f.protocol.Granularity, "granularity", nil,
		"add a sweep over tag `LAYERS`, or auto for UPOS with increasing numbers of features")
}

// applyFlags overrides study with the flags that are set, adds the baseline, and validates the result.
func (f *studyFlags) applyFlags(cmd *cobra.Command, global *globalFlags, study *bench.Study) error {
	f.overrideProtocol(cmd.Flags().Changed, global.seed, study)
	addBaseline(study)
	if err := f.overrideOptions(study); err != nil {
		return usageError{err}
	}
	if err := study.Validate(catalog.All()); err != nil {
		return usageError{err}
	}
	study.Command = formatCommandLine(cmd)
	return nil
}

func (f *studyFlags) overrideProtocol(isSet func(flag string) bool, seed uint64, study *bench.Study) {
	protocol := &study.Protocol
	for i := range study.Corpora {
		if isSet("split") {
			protocol.Split = dataset.Split(f.split)
			study.Corpora[i].Split = ""
		}
		if isSet("tokens") {
			protocol.Tokens = &f.tokenCount
			study.Corpora[i].Tokens = nil
		}
	}
	if isSet("folds") {
		protocol.Folds = f.protocol.Folds
		protocol.RunFolds = min(protocol.RunFolds, f.protocol.Folds)
	}
	if isSet("run-folds") {
		protocol.RunFolds = f.protocol.RunFolds
	}
	if isSet("seed") {
		protocol.Seed = seed
	}
	if isSet("seeds") {
		protocol.Seeds = f.protocol.Seeds
	}
	if isSet("curve") {
		protocol.Curve = f.protocol.Curve
	}
	if isSet("granularity") {
		protocol.Granularity = f.protocol.Granularity
	}
}

func addBaseline(study *bench.Study) {
	isBaseline := func(t bench.Tagger) bool { return t.Kind == baselineTagger || t.Name == baselineTagger }
	if !slices.ContainsFunc(study.Taggers, isBaseline) {
		study.Taggers = slices.Insert(study.Taggers, 0, bench.Tagger{Kind: baselineTagger})
	}
}

func (f *studyFlags) overrideOptions(study *bench.Study) error {
	isAssigned := map[string]bool{}
	for i, assignment := range slices.Concat(f.assignments, f.gridAssignments) {
		isGrid := i >= len(f.assignments)
		key, value, hasValue := strings.Cut(assignment, "=")
		// A second --set overrides the first, but a --grid would silently discard values.
		if isGrid && isAssigned[key] {
			return fmt.Errorf("duplicate assignment to %s; list all values in one --grid", key)
		}
		isAssigned[key] = true
		name, option, hasOption := strings.CutLast(key, ".")
		if !hasValue || !hasOption {
			return fmt.Errorf("invalid assignment %q, expected TAGGER.OPTION=VALUE", assignment)
		}
		var err error
		if isGrid {
			err = study.OverrideGrid(name, option, strings.Split(value, ","))
		} else {
			err = study.OverrideOption(name, option, value)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", assignment, err)
		}
	}
	return nil
}
