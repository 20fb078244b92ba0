package neural

import (
	"github.com/tagbench/tagbench/internal/nn"
	"github.com/tagbench/tagbench/tagger"
)

// quantiseNetwork returns an inference-only copy of trained with int8 matrices and embeddings.
func (a architecture) quantiseNetwork(h *tagger.Header, trained *network) *network {
	n := a.buildNetwork(h, trained.featureIndex, true)
	factored, isFactored := trained.tagProjection.(*nn.FactoredLinear)
	for _, p := range n.parameters.All() {
		source, _ := trained.parameters.Lookup(p.Name) // The names in n are a subset of those in trained.
		if isFactored && source == factored.Weight {
			p.SetQuantised(factored.ComputeLinearWeight())
		} else {
			p.SetQuantised(source.Tensor().Matrix)
		}
	}
	return n
}
