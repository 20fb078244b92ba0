// Package catalog lists the built-in trainers.
package catalog

import (
	"slices"

	"github.com/tagbench/tagbench/baseline"
	"github.com/tagbench/tagbench/crf"
	"github.com/tagbench/tagbench/crf/pruned"
	"github.com/tagbench/tagbench/ensemble"
	"github.com/tagbench/tagbench/external"
	"github.com/tagbench/tagbench/hmm"
	"github.com/tagbench/tagbench/neural"
	"github.com/tagbench/tagbench/tagger"
)

// Default is the name of the tagger that is trained if none is specified.
const Default = "best"

// All returns every built-in trainer, in order of increasing complexity.
func All() tagger.Catalog {
	return slices.Concat(
		tagger.Catalog{baseline.Trainer, hmm.TnT, hmm.Trainer},
		tagger.Catalog{crf.Trainer, pruned.Trainer},
		neural.Trainers(),
		tagger.Catalog{ensemble.New(All), ensemble.NewBest(), external.Trainer},
	)
}
