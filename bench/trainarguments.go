package bench

import (
	"maps"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/resource"
	"github.com/tagbench/tagbench/tagger"
)

// getTaggerArguments returns the arguments with which the train command trains root. That command identifies
// members by trainer name, so the result is nil if one trainer occurs with two different settings.
func getTaggerArguments(root *tagger.Spec, explicitSettings map[*tagger.Spec]tagger.Settings) []string {
	arguments := []string{"--tagger", root.Trainer.Name}
	settingsByTrainer := map[string]tagger.Settings{}
	for _, spec := range appendMembers([]*tagger.Spec{root}) {
		if earlier, found := settingsByTrainer[spec.Trainer.Name]; found {
			if !maps.Equal(earlier, spec.Settings) {
				return nil
			}
			continue
		}
		settingsByTrainer[spec.Trainer.Name] = spec.Settings
		for name, value := range iterateSortedEntries(explicitSettings[spec]) {
			if name == "members" && spec.Members != nil {
				value = strings.Join(listMemberTrainers(spec), ",")
			}
			if spec != root {
				name = spec.Trainer.Name + "." + name
			}
			arguments = append(arguments, "--set", name+"="+value)
		}
	}
	return arguments
}

func listMemberTrainers(spec *tagger.Spec) (names []string) {
	for _, member := range spec.Members {
		names = append(names, member.Trainer.Name)
	}
	return names
}

// getTrainArguments returns the arguments with which the train command reads the corpus as the study did.
func (c *Corpus) getTrainArguments() []string {
	if c.Sentences != nil {
		return nil
	}
	columns := c.Read.Columns
	arguments := formatFlags(map[string]string{
		"tags": c.Read.Layer, "format": c.Read.Format, "encoding": c.Read.Encoding, "sheet": c.Read.Sheet,
		"word-column": columns.Word, "tag-column": columns.Tag, "upos-column": columns.UPOS,
		"feats-column": columns.Feats, "sentence-column": columns.Sentence, "document-column": columns.Document,
	})
	return append(arguments, formatOperands(c.Path)...)
}

// getResourceRecipes returns, for each resource of the corpus, its path and the
// arguments of the command that generates it, if any.
func (c *Corpus) getResourceRecipes(study *Study) map[string]eval.ResourceSource {
	recipes := map[string]eval.ResourceSource{}
	for _, kind := range resource.Kinds {
		switch c.getSourceKind(kind) {
		case precomputedSource:
			recipes[kind.Name()] = eval.ResourceSource{Path: c.getResourcePath(kind)}
		case learnedSource:
			learner := kind.Learner
			flags := map[string]string{"out": learner.FileName, "encoding": c.Read.Encoding}
			maps.Copy(flags, study.getLearnerSettings(kind))
			arguments := slices.Concat([]string{learner.Command}, formatFlags(flags), formatOperands(c.Text...))
			recipes[kind.Name()] = eval.ResourceSource{Path: learner.FileName, LearnArguments: arguments}
		case noSource:
		}
	}
	return recipes
}

// formatFlags returns the flags that have a value, in name order.
func formatFlags(values map[string]string) (arguments []string) {
	for name, value := range iterateSortedEntries(values) {
		if value != "" {
			arguments = append(arguments, "--"+name, value)
		}
	}
	return arguments
}

// formatOperands prefixes "./" to a path that begins with a hyphen, which would be parsed as a flag.
func formatOperands(paths ...string) (arguments []string) {
	for _, path := range paths {
		if strings.HasPrefix(path, "-") {
			path = "./" + path
		}
		arguments = append(arguments, path)
	}
	return arguments
}
