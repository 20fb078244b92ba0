package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/internal/statistics"
)

// buildMethodParagraph describes the study in a paragraph for the method section of a paper.
func (r *Report) buildMethodParagraph() string {
	return strings.Join(slices.Concat(
		r.describeData(),
		r.describeSeeds(),
		r.describeResources(r.analysis.ListRankableSystems()),
		r.describeTuning(),
		r.describeStatistics(),
	), " ")
}

func (r *Report) describeData() []string {
	data := formatCount(len(r.analysis.Corpora), "corpus", "corpora")
	if r.isFullySynthetic() {
		data = formatCount(len(r.analysis.Corpora), "synthetic language", "synthetic languages")
	}
	software := strings.TrimSpace("tagbench " + r.study.Provenance.Version)
	sentences := []string{
		fmt.Sprintf("We compared %s on %s using %s.",
			r.joinSystemNames(r.analysis.ListRankableSystems()), data, software),
	}
	descriptions, corpusNames := r.groupCorporaByProtocol(describeProtocol)
	for _, description := range descriptions {
		scope := joinList(corpusNames[description])
		if len(descriptions) == 1 && len(r.analysis.Corpora) > 1 {
			scope = "each corpus"
		}
		sentences = append(sentences, fmt.Sprintf("For %s, we %s.", scope, description))
	}
	if names := r.findCorpusNames(isBelowSampleSize); names != nil {
		sentences = append(sentences, fmt.Sprintf("Smaller corpora (%s) were used in full.", joinCorpusNames(names)))
	}
	return sentences
}

func (r *Report) describeTuning() []string {
	switch {
	case r.isSelectedOnTest():
		return []string{"For a tuned tagger, each partition of the test data was tagged with the configuration " +
			"that was most accurate on the other partitions."}
	case slices.ContainsFunc(r.analysis.ListRankableSystems(), r.isTuned):
		return []string{"The hyperparameters of a tuned tagger were selected within each fold, " +
			"on the development set if there was one and otherwise on a held-out fifth of the training sentences."}
	}
	return nil
}

func (r *Report) describeStatistics() []string {
	var unitNames []string
	isCrossValidated := false
	for _, corpus := range r.analysis.Corpora {
		if !slices.Contains(unitNames, corpus.Unit+"s") {
			unitNames = append(unitNames, corpus.Unit+"s")
		}
		isCrossValidated = isCrossValidated || r.getProtocol(corpus).Split != "official"
	}
	units := strings.Join(unitNames, " or ")
	sentences := []string{
		"Accuracy is the proportion of test tokens whose full tag is correct, pooled over folds and seeds; " +
			"a token is out of vocabulary (OOV) if its word form does not occur in the fold's training sentences.",
		fmt.Sprintf("We report 95%% confidence intervals (CIs), computed by the expanded percentile method "+
			"from %s bootstrap resamples of the test %s.", formatInteger(statistics.ReplicateCount), units),
	}
	if isCrossValidated {
		sentences = append(sentences, "Under cross-validation, the CI of an accuracy was widened "+
			"to account for the sampling of the training sentences.")
	}
	sentences = append(sentences,
		"On each corpus, we compared taggers with a two-sided paired permutation test over "+units+".")
	sentences = append(sentences, r.describeSeedVariance()...)
	if overall := &r.analysis.Overall; overall.IsGeneralisable {
		sentences = append(sentences, "Across corpora, we used the Wilcoxon signed-rank test, "+
			"with a t-based CI for the mean difference.")
	} else if len(overall.Corpora) > 1 {
		sentences = append(sentences, "Mean accuracies were compared with a paired test stratified by corpus, "+
			"which treats the corpora as fixed.")
	}
	return append(sentences, fmt.Sprintf("All p-values were adjusted for multiple comparisons "+
		"over all pairs of taggers with Holm's method; the significance level was %g.", statistics.Alpha))
}

// groupCorporaByProtocol applies describe to each corpus's protocol. It returns the distinct
// descriptions in order of first occurrence, and the names of the corpora that have each.
func (r *Report) groupCorporaByProtocol(
	describe func(*eval.Protocol) string,
) (descriptions []string, corpusNames map[string][]string) {
	corpusNames = map[string][]string{}
	for _, corpus := range r.analysis.Corpora {
		description := describe(r.getProtocol(corpus))
		if corpusNames[description] == nil {
			descriptions = append(descriptions, description)
		}
		corpusNames[description] = append(corpusNames[description], corpus.Name)
	}
	return descriptions, corpusNames
}

// describeProtocol returns the predicate of the sentence "For each corpus, we ...".
func describeProtocol(protocol *eval.Protocol) string {
	sample := fmt.Sprintf("a random sample of complete sentences (at most %s tokens)", formatInteger(protocol.Tokens))
	assignment := "assigning sentences at random and keeping duplicates in the same fold"
	switch protocol.Split {
	case "official":
		if protocol.Tokens > 0 {
			return "used the official test set and trained on " + sample + " from the official training set"
		}
		return "used the official training and test sets"
	case "document":
		assignment = "keeping each document within one fold"
	case "contiguous":
		assignment = "each a contiguous block of text"
	}
	if protocol.Tokens == 0 {
		sample = "all sentences"
	}
	description := fmt.Sprintf("divided %s into %d folds for cross-validation, %s", sample, protocol.Folds, assignment)
	if isPartialCrossValidation(protocol) {
		description += fmt.Sprintf(", and evaluated on %d of the folds", protocol.RunFolds)
	}
	return description
}

// summariseSplit returns a short label for the split of protocol, such as "3 of 10 random folds".
func summariseSplit(protocol *eval.Protocol) string {
	kind := protocol.Split
	switch kind {
	case "official":
		return "official split"
	case "cv":
		kind = "random"
	}
	folds := formatCount(protocol.Folds, kind+" fold", kind+" folds")
	if isPartialCrossValidation(protocol) {
		return fmt.Sprintf("%d of %s", protocol.RunFolds, folds)
	}
	return folds
}

func isPartialCrossValidation(protocol *eval.Protocol) bool {
	return 0 < protocol.RunFolds && protocol.RunFolds < protocol.Folds
}
