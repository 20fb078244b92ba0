package report

import (
	"cmp"
	"slices"

	"github.com/tagbench/tagbench/internal/escape"
)

// corpusPlaceholder is the corpus argument of the train command if the study's corpus has no file.
const corpusPlaceholder = "corpus.conllu"

// buildTrainCommands returns the shell commands that train, on the first corpus, the highest-ranked
// system that the train command supports, and a sentence that introduces them.
func (r *Report) buildTrainCommands() (introduction string, commands []string) {
	overall := &r.analysis.Overall
	for _, system := range overall.Ranking.Order {
		if r.isTuned(system) {
			system = selectGridPoint(overall.Corpora, r.getGridPoints(system))
		}
		entry := r.analysis.Entrants[system]
		if entry.TrainArguments == nil {
			continue
		}
		corpus := overall.Corpora[0]
		arguments := slices.Concat([]string{"train"}, entry.TrainArguments)
		for _, name := range corpus.Scores[system].Resources {
			recipe := corpus.ResourceSources[name]
			if recipe.LearnArguments != nil {
				commands = append(commands, formatCommand(recipe.LearnArguments))
			}
			arguments = append(arguments, "--"+name, recipe.Path)
		}
		arguments = append(arguments, "--model", cmp.Or(sanitiseStem(entry.Tagger), "tagger")+".model")
		corpusName := corpus.Name
		arguments = append(arguments, corpus.TrainArguments...)
		if corpus.TrainArguments == nil {
			corpusName = "your corpus"
			arguments = append(arguments, corpusPlaceholder)
		}
		return "To train " + entry.Name + " on " + corpusName + ":", append(commands, formatCommand(arguments))
	}
	return "", nil
}

// formatCommand returns the tagbench command line with arguments, quoted for a POSIX shell.
func formatCommand(arguments []string) string {
	return escape.ReplaceControlCharacters(escape.FormatShellCommand(slices.Concat([]string{"tagbench"}, arguments)...))
}
