package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/hint"
	"github.com/tagbench/tagbench/internal/table"
	"github.com/tagbench/tagbench/internal/tagsyntax"
	"github.com/tagbench/tagbench/internal/textfile"
	"github.com/tagbench/tagbench/tagset"
)

// maxTagCount is the limit on distinct tags. Real tagsets are far below it.
const maxTagCount = 30_000

// layerOption identifies Options.Layer in error messages.
var layerOption = hint.Option{Name: "tags"}

// WithLayer returns the same sentences, in the same order, with the tags of
// another layer. It fails if a file lacks that layer, so WithLayer(tagset.LayerUPOS)
// succeeds exactly if the corpus has UPOS.
func (c *Corpus) WithLayer(name string) (*Corpus, error) {
	other := *c
	other.Sentences = slices.Clone(c.Sentences)
	if err := other.setLayer(name); err != nil {
		return nil, err
	}
	return &other, nil
}

// WithCompatibleLayer returns the corpus with the layer that is comparable to
// a model or file with the given layer and tags.
func (c *Corpus) WithCompatibleLayer(layer string, tags []string) (*Corpus, error) {
	if layer == c.Layer {
		return c, nil
	}
	layer = tagset.InferColumnLayer(layer, tags)
	other, err := c.WithLayer(layer)
	if c.hasSingleTag() && (err != nil || layer == tagset.LayerAll) {
		return c.WithLayer(tagset.LayerTag) // A single tag column may contain any layer.
	}
	return other, err
}

// Tags returns the distinct tags, in order of first occurrence.
func (c *Corpus) Tags() []string {
	tags, _ := c.countTags()
	return tags.Items
}

// countTags calls countLayerTags with the layer c.Layer.
func (c *Corpus) countTags() (tags *dataset.Vocabulary, tagIDByAnnotation []int32) {
	layer, _ := tagset.ParseLayer(c.Layer)
	return c.countLayerTags(layer)
}

// countLayerTags returns the tags of layer with their token counts, and the tag ID of each annotation.
func (c *Corpus) countLayerTags(layer tagset.Layer) (tags *dataset.Vocabulary, tagIDByAnnotation []int32) {
	tags = &dataset.Vocabulary{}
	tagIDByAnnotation = make([]int32, len(c.annotations))
	for i, annotation := range c.annotations {
		id := tags.Add(layer.FormatTag(annotation))
		tags.Counts[id] += int32(c.annotationCounts[i]) - 1
		tagIDByAnnotation[i] = id
	}
	return tags, tagIDByAnnotation
}

// CountTagsByLayer returns the number of distinct tags other than "_" in each of upos, xpos
// and upos+feats. It returns nil if the corpus has a single tag column.
func (c *Corpus) CountTagsByLayer() map[string]int {
	if c.hasSingleTag() {
		return nil
	}
	tagCounts := map[string]int{}
	for _, name := range []string{tagset.LayerUPOS, tagset.LayerXPOS, tagset.LayerFeats} {
		layer, _ := tagset.ParseLayer(name)
		tags, _ := c.countLayerTags(layer)
		tagCounts[name] = tags.Len()
		if _, hasBlank := tags.ID(tagset.Blank); hasBlank {
			tagCounts[name]--
		}
	}
	return tagCounts
}

func (c *Corpus) setLayer(name string) error {
	layer, err := c.resolveLayer(name)
	if err != nil {
		return err
	}
	c.Layer = layer.Name()
	if c.hasSingleTag() && !layer.UPOS {
		c.Layer = tagset.LayerTag
	}
	vocabulary, tagIDByAnnotation := c.countLayerTags(layer)
	if vocabulary.Len() > maxTagCount {
		return textfile.Errorf(c.Files[0].Path, 0, "%d distinct tags exceed the limit of %d; "+
			"the tag column is probably incorrect; select it with %v or %v",
			vocabulary.Len(), maxTagCount, layerOption, table.TagOption)
	}
	if c.Sentences == nil {
		return nil
	}
	tags := make([]string, len(c.annotationIDs))
	for i, id := range c.annotationIDs {
		tags[i] = vocabulary.Items[tagIDByAnnotation[id]]
	}
	for i := range c.Sentences {
		length := len(c.Sentences[i].Words)
		c.Sentences[i].Tags = tags[:length:length]
		tags = tags[length:]
	}
	return nil
}

func (c *Corpus) hasSingleTag() bool {
	return c.allFilesSatisfy(func(file File) bool { return file.hasSingleTag })
}

func getUPOS(a tagset.Annotation) string  { return a.UPOS }
func getXPOS(a tagset.Annotation) string  { return a.XPOS }
func getFeats(a tagset.Annotation) string { return a.Feats }

// hasAnyValue reports whether getField is not blank for some annotation.
func hasAnyValue(annotations []tagset.Annotation, getField func(tagset.Annotation) string) bool {
	return slices.ContainsFunc(annotations, func(a tagset.Annotation) bool { return getField(a) != tagset.Blank })
}

// findFileWithout returns the first file in which getField is blank for over 98% of the
// tokens, or nil. Several treebanks have a few values in an otherwise unused column.
func (c *Corpus) findFileWithout(getField func(tagset.Annotation) string) *File {
	id := 0
	for i, file := range c.Files {
		var valueCount, tokenCount int
		for ; id < file.annotationEnd; id++ {
			tokenCount += c.annotationCounts[id]
			if getField(c.annotations[id]) != tagset.Blank {
				valueCount += c.annotationCounts[id]
			}
		}
		if 50*valueCount < tokenCount {
			return &c.Files[i]
		}
	}
	return nil
}

// resolveLayer returns the layer for name, which may be empty or "finest", or fails if a file lacks it.
func (c *Corpus) resolveLayer(name string) (tagset.Layer, error) {
	withoutUPOS := c.findFileWithout(getUPOS)
	withoutXPOS := c.findFileWithout(getXPOS)
	xposLayer := tagset.Layer{XPOS: true}
	layer := tagset.Layer{UPOS: true, Feats: hasAnyValue(c.annotations, getFeats)}
	isFinest := strings.EqualFold(name, tagset.LayerFinest)
	switch {
	case name != "" && !isFinest:
		var err error
		if layer, err = tagset.ParseLayer(name); err != nil {
			return tagset.Layer{}, err
		}
	case c.hasSingleTag() || withoutUPOS != nil && withoutXPOS == nil:
		layer = xposLayer
	case isFinest && withoutXPOS == nil:
		universalTags, _ := c.countLayerTags(layer)
		xposTags, _ := c.countLayerTags(xposLayer)
		if xposTags.Len() > universalTags.Len() {
			layer = xposLayer
		}
	}
	const blankMessage = "%s is blank (_) on all or nearly all words; select another layer with %v"
	switch {
	case !hasAnyValue(c.annotations, getUPOS) && !hasAnyValue(c.annotations, getXPOS):
		return tagset.Layer{}, textfile.Errorf(c.Files[0].Path, 0, "missing tags: every tag column is blank (_)")
	case layer.UPOS && withoutUPOS != nil && withoutUPOS.hasSingleTag:
		return tagset.Layer{}, textfile.Errorf(withoutUPOS.Path, 0,
			"missing layer %s: the only tag column is not UPOS; select another layer with %v",
			layer.Name(), layerOption)
	case layer.UPOS && withoutUPOS != nil:
		return tagset.Layer{}, textfile.Errorf(withoutUPOS.Path, 0, blankMessage, "UPOS", layerOption)
	case !layer.UPOS && withoutXPOS != nil:
		return tagset.Layer{}, textfile.Errorf(withoutXPOS.Path, 0, blankMessage, "XPOS", layerOption)
	}
	return layer, nil
}

// checkFeatureNames fails if layerName selects a feature that does not occur in the corpus.
func (c *Corpus) checkFeatureNames(layerName string) error {
	layer, _ := tagset.ParseLayer(layerName)
	for _, name := range layer.FeatureNames {
		if names := c.FeatureNames(); !slices.Contains(names, name) {
			return fmt.Errorf("unknown feature %q in corpus %s; available features: %s", name, c.Name,
				cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	return nil
}

// FeatureNames returns the names of the morphological features, by descending token count.
func (c *Corpus) FeatureNames() []string {
	tokenCounts := map[string]int{}
	for i, annotation := range c.annotations {
		for _, feature := range tagset.ParseFeatures(annotation.Feats) {
			if !tagsyntax.IsUnnamedFeature(feature) {
				tokenCounts[tagset.ParseFeatureName(feature)] += c.annotationCounts[i]
			}
		}
	}
	return slices.SortedFunc(maps.Keys(tokenCounts), func(a, b string) int {
		return cmp.Or(tokenCounts[b]-tokenCounts[a], cmp.Compare(a, b))
	})
}
