package record

import (
	"github.com/tagbench/tagbench/eval"
)

// NewStudy returns the stored description of results.
func NewStudy(results *eval.Results) Study {
	return Study{
		Title:    results.Title,
		Protocol: encodeProtocol(results.Protocol),
		Origin:   encodeOrigin(results.Provenance),
		Systems:  convertSlice(results.Systems, encodeSystem),
		Datasets: convertSlice(results.Datasets, encodeDataset),
		Outputs:  convertSlice(results.Outputs, encodeOutput),
	}
}

// ToResults returns the study as results without sentences, folds and runs.
func (s *Study) ToResults() *eval.Results {
	return &eval.Results{
		Title:      s.Title,
		Protocol:   decodeProtocol(s.Protocol),
		Provenance: decodeOrigin(s.Origin),
		Systems:    convertSlice(s.Systems, decodeSystem),
		Datasets:   convertSlice(s.Datasets, decodeDataset),
		Outputs:    convertSlice(s.Outputs, decodeOutput),
	}
}

func encodeProtocol(p eval.Protocol) Protocol {
	return Protocol{
		Split:        p.Split,
		TokenCount:   p.Tokens,
		FoldCount:    p.Folds,
		RunFoldCount: p.RunFolds,
		Seed:         p.Seed,
		Seeds:        p.Seeds,
		AutoSeeds:    p.AutoSeeds,
	}
}

func decodeProtocol(p Protocol) eval.Protocol {
	return eval.Protocol{
		Split:     p.Split,
		Tokens:    p.TokenCount,
		Folds:     p.FoldCount,
		RunFolds:  p.RunFoldCount,
		Seed:      p.Seed,
		Seeds:     p.Seeds,
		AutoSeeds: p.AutoSeeds,
	}
}

func encodeOrigin(o eval.Provenance) Origin {
	return Origin{
		Version:        o.Version,
		InstructionSet: o.InstructionSet,
		Command:        o.Command,
	}
}

func decodeOrigin(o Origin) eval.Provenance {
	return eval.Provenance{
		Version:        o.Version,
		InstructionSet: o.InstructionSet,
		Command:        o.Command,
	}
}

func encodeSystem(s eval.System) System {
	return System{
		Name:            s.Name,
		Tagger:          s.Tagger,
		Settings:        s.Settings,
		Grid:            s.Grid,
		IsDeterministic: s.Deterministic,
		TrainArguments:  s.TrainArguments,
	}
}

func decodeSystem(s System) eval.System {
	return eval.System{
		Name:           s.Name,
		Tagger:         s.Tagger,
		Settings:       s.Settings,
		Grid:           s.Grid,
		Deterministic:  s.IsDeterministic,
		TrainArguments: s.TrainArguments,
	}
}

func encodeDataset(d eval.Dataset) Dataset {
	return Dataset{
		Name:              d.Name,
		Corpus:            d.Corpus,
		Sweep:             string(d.Sweep),
		Layer:             d.Layer,
		Protocol:          convertPointer(d.Protocol, encodeProtocol),
		Group:             d.Group,
		Source:            d.Source,
		Annotation:        d.Annotation,
		Reference:         d.Reference,
		ReferenceAccuracy: d.ReferenceAccuracy,
		IsSynthetic:       d.Synthetic,
		IsShort:           d.BelowSampleSize,
		Digest:            d.Digest,
		CorpusTokenCount:  d.CorpusTokens,
		CorpusTagCount:    d.CorpusTags,
		CoarseTagCounts:   d.CoarseTagCounts,
		TrainArguments:    d.TrainArguments,
		ResourceRecipes:   convertMap(d.ResourceSources, encodeResourceRecipe),
		MissingReasons:    d.MissingReasons,
	}
}

func decodeDataset(d Dataset) eval.Dataset {
	return eval.Dataset{
		Name:              d.Name,
		Corpus:            d.Corpus,
		Sweep:             eval.Sweep(d.Sweep),
		Layer:             d.Layer,
		Protocol:          convertPointer(d.Protocol, decodeProtocol),
		Group:             d.Group,
		Source:            d.Source,
		Annotation:        d.Annotation,
		Reference:         d.Reference,
		ReferenceAccuracy: d.ReferenceAccuracy,
		Synthetic:         d.IsSynthetic,
		BelowSampleSize:   d.IsShort,
		Digest:            d.Digest,
		CorpusTokens:      d.CorpusTokenCount,
		CorpusTags:        d.CorpusTagCount,
		CoarseTagCounts:   d.CoarseTagCounts,
		TrainArguments:    d.TrainArguments,
		ResourceSources:   convertMap(d.ResourceRecipes, decodeResourceRecipe),
		MissingReasons:    d.MissingReasons,
	}
}

func encodeResourceRecipe(r eval.ResourceSource) ResourceRecipe {
	return ResourceRecipe{
		Path:           r.Path,
		LearnArguments: r.LearnArguments,
	}
}

func decodeResourceRecipe(r ResourceRecipe) eval.ResourceSource {
	return eval.ResourceSource{
		Path:           r.Path,
		LearnArguments: r.LearnArguments,
	}
}

func encodeOutput(o eval.Output) Output {
	return Output{
		Name:    o.Name,
		Kind:    o.Kind,
		Title:   o.Title,
		Systems: o.Systems,
		Against: o.ReferenceSystem,
	}
}

func decodeOutput(o Output) eval.Output {
	return eval.Output{
		Name:            o.Name,
		Kind:            o.Kind,
		Title:           o.Title,
		Systems:         o.Systems,
		ReferenceSystem: o.Against,
	}
}

// The generic converters preserve nil, which JSON distinguishes from an empty value.

func convertSlice[From, To any](values []From, convert func(From) To) []To {
	if values == nil {
		return nil
	}
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = convert(value)
	}
	return converted
}

func convertMap[From, To any](values map[string]From, convert func(From) To) map[string]To {
	if values == nil {
		return nil
	}
	converted := make(map[string]To, len(values))
	for key, value := range values {
		converted[key] = convert(value)
	}
	return converted
}

func convertPointer[From, To any](value *From, convert func(From) To) *To {
	if value == nil {
		return nil
	}
	return new(convert(*value))
}
