package tagger

import (
	"fmt"
	"strings"

	"github.com/tagbench/tagbench/dataset"
)

// Resources are a tagger's optional inputs other than its training sentences.
// Each is nil when absent.
type Resources struct {
	Clusters Clusters
	Vectors  *Vectors
	Lexicon  dataset.Lexicon
}

// Clusters maps a word to its path, a string of 0s and 1s, in a tree of Brown clusters.
type Clusters map[string]string

// FindPath returns the path of word, or else of its lower-case form.
func (c Clusters) FindPath(word string) (string, bool) {
	path, found := c[word]
	if !found {
		path, found = c[strings.ToLower(word)]
	}
	return path, found
}

// Vectors stores one row of Dim values for each word.
type Vectors struct {
	Words  *dataset.Vocabulary
	Dim    int
	Values []float32
}

// FindRow returns the vector of word, or else of its lower-case form, or else nil.
func (v *Vectors) FindRow(word string) []float32 {
	id, found := v.Words.ID(word)
	if !found {
		id, found = v.Words.ID(strings.ToLower(word))
	}
	if !found {
		return nil
	}
	return v.Values[int(id)*v.Dim:][:v.Dim]
}

// The values of the resource options.
const (
	ResourceAuto = "auto"
	ResourceOn   = "on"
	ResourceOff  = "off"
)

// A trainer lists these options to declare which resources it can use.
var (
	UseClusters = declareResourceOption("clusters", "Brown clusters")
	UseVectors  = declareResourceOption("vectors", "pretrained word vectors")
	UseLexicon  = declareResourceOption("lexicon", "a morphological lexicon")
)

func declareResourceOption(name, description string) TypedOption[string] {
	help := "use " + description + ": if available (auto), required (on), or never (off)"
	return Choice(name, []string{ResourceAuto, ResourceOn, ResourceOff}, help)
}

// UsesResource reports whether the resolved settings enable the resource of option, given
// whether it is present. It fails if the resource is required but absent.
func (s Settings) UsesResource(option TypedOption[string], present bool) (bool, error) {
	if s[option.Name] == ResourceOn && !present {
		return false, fmt.Errorf("option %[1]s=on, but the corpus has no %[1]s", option.Name)
	}
	return present && (s[option.Name] == ResourceAuto || s[option.Name] == ResourceOn), nil
}

// selectEnabledResources returns the resources that settings enable.
func (r Resources) selectEnabledResources(settings Settings) (Resources, error) {
	var enabled Resources
	clusters, err := settings.UsesResource(UseClusters, r.Clusters != nil)
	if err != nil {
		return enabled, err
	}
	vectors, err := settings.UsesResource(UseVectors, r.Vectors != nil)
	if err != nil {
		return enabled, err
	}
	lexicon, err := settings.UsesResource(UseLexicon, r.Lexicon != nil)
	if clusters {
		enabled.Clusters = r.Clusters
	}
	if vectors {
		enabled.Vectors = r.Vectors
	}
	if lexicon {
		enabled.Lexicon = r.Lexicon
	}
	return enabled, err
}
