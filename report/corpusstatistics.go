package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tagbench/tagbench/eval"
	"github.com/tagbench/tagbench/report/internal/table"
)

func (r *Report) buildCorporaTable(v view) *table.Table {
	columns := table.ParseColumns("source:Source", "corpus_tokens:Tokens", "corpus_tags:Tags", "tags:Tags in sample",
		"annotation:Annotation", "reference:Reference")
	return r.buildCorpusTable(v.applyDefaults("", "Corpora"), columns, func(corpus *eval.ScoredDataset) []table.Cell {
		return []table.Cell{
			table.NewText(corpus.Source),
			table.NewInteger(cmp.Or(corpus.CorpusTokens, corpus.Tokens)),
			table.NewInteger(cmp.Or(corpus.CorpusTags, corpus.Tags)),
			table.NewInteger(corpus.Tags),
			table.NewText(corpus.Annotation),
			table.NewText(corpus.Reference),
		}
	}).OmitEmptyColumns()
}

// appendFoldNote appends a note on how statistics are aggregated, if any corpus has several folds.
func (r *Report) appendFoldNote(notes ...string) []string {
	if slices.ContainsFunc(r.analysis.Corpora, func(corpus *eval.ScoredDataset) bool { return len(corpus.Folds) > 1 }) {
		return append(notes, "Training statistics are means over folds; test statistics are totals.")
	}
	return notes
}

func (r *Report) buildSplitSizesTable(v view) *table.Table {
	v = v.applyDefaults("", "Training and test data")
	columns := table.ParseColumns("train_sentences:Training sentences", "train_tokens:Training tokens",
		"test_tokens:Test tokens", "oov_percent:OOV (%)", "rare_percent:Rare (%)")
	t := r.buildCorpusTable(v, columns, func(corpus *eval.ScoredDataset) []table.Cell {
		return []table.Cell{
			table.NewNumber(corpus.TrainSentences, 0),
			table.NewNumber(corpus.TrainTokens, 0),
			table.NewInteger(corpus.TestTokens),
			newOOVRateCell(corpus),
			table.NewPercentage(corpus.RareTokens, corpus.TestTokens),
		}
	})
	t.Notes = r.appendFoldNote("The last two columns are percentages of the test tokens: " +
		"those whose word form does not occur in the training data (OOV), or occurs fewer than five times (rare).")
	return t.OmitEmptyColumns()
}

func (r *Report) buildTagStatisticsTable(v view) *table.Table {
	// The type/token ratio depends on text length, so all corpora are truncated to the shortest.
	minTokenCount := math.MaxInt
	for _, corpus := range r.analysis.Corpora {
		tokenCount := 0
		for _, sentenceIndex := range corpus.Folds[0].Train {
			tokenCount += len(corpus.Sentences[sentenceIndex].Words)
		}
		minTokenCount = min(minTokenCount, tokenCount)
	}
	columns := table.ParseColumns("train_tags:Tags in training", "unseen_tag_percent:Unseen tags (%)",
		"tag_entropy:Tag entropy (bits)", "tag_perplexity:Tag perplexity", "type_token_percent:Type/token ratio (%)")
	v = v.applyDefaults("", "Tag statistics")
	t := r.buildCorpusTable(v, columns, func(corpus *eval.ScoredDataset) []table.Cell {
		return []table.Cell{
			table.NewNumber(corpus.TrainTags, 0),
			table.NewPercentage(corpus.UnseenTagTokens, corpus.TestTokens),
			table.NewNumber(corpus.TagEntropy, 2),
			table.NewNumber(math.Exp2(corpus.TagEntropy), 1),
			table.NewNumber(corpus.ComputeTypeTokenRatio(minTokenCount), 1),
		}
	})
	t.Notes = r.appendFoldNote("Entropy and perplexity are those of the test tags under the unigram distribution " +
		"of the training tags, with a count of 1 for an unseen tag.")
	if len(t.Rows) > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf(
			"The type/token ratio is computed on the first %s training tokens of each corpus.",
			formatInteger(minTokenCount)))
	}
	return t.OmitEmptyColumns()
}

// buildSamplesTable identifies the data on which the taggers were trained and tested.
func (r *Report) buildSamplesTable() *table.Table {
	const digestPrefixLength = 12
	columns := table.ParseColumns("layer:Layer", "corpus_tokens:Corpus tokens", "tokens:Sample tokens", "tags:Tags",
		"split:Split", "unit:Resampling unit", "units:Units", "source:Source", "annotation:Annotation", "digest:Digest")
	v := view{name: "samples", title: "Data"}
	return r.buildCorpusTable(v, columns, func(corpus *eval.ScoredDataset) []table.Cell {
		return []table.Cell{
			table.NewText(corpus.Layer),
			table.NewInteger(cmp.Or(corpus.CorpusTokens, corpus.Tokens)),
			table.NewInteger(corpus.Tokens),
			table.NewInteger(corpus.Tags),
			table.NewText(summariseSplit(r.getProtocol(corpus))),
			table.NewText(corpus.Unit),
			table.NewInteger(corpus.UnitCount),
			table.NewText(corpus.Source),
			table.NewText(cmp.Or(corpus.Annotation, "not stated")),
			table.NewText(corpus.Digest[:min(digestPrefixLength, len(corpus.Digest))]),
		}
	}).OmitEmptyColumns()
}
