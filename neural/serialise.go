package neural

import "github.com/tagbench/tagbench/tagger"

// Encode writes the feature index, then the parameters in registration order. Their
// names and shapes are not stored: they follow from the index and the model header.
func (n *network) Encode(e *tagger.Encoder) {
	e.Varints(n.tagParts.Values)
	e.Varints(n.tagParts.Offsets)
	e.Strings(n.affixKeys)
	for _, p := range n.parameters.All() {
		e.Bytes(p.Bytes())
	}
}

// decodeNetwork decodes a network serialised by Encode.
func (a architecture) decodeNetwork(d *tagger.Decoder, h *tagger.Header) (tagger.Tagger, error) {
	var index featureIndex
	index.tagParts.Values = d.Varints()
	index.tagParts.Offsets = d.Varints()
	index.affixKeys = d.Strings()
	if !d.Require(index.isValid(h.Tags.Len())) {
		return nil, d.Err()
	}
	isQuantised := quantised.In(h.Settings)
	n := a.buildNetwork(h, index, isQuantised)
	d.Require(n.affixes.Len() == len(index.affixKeys)) // Reject duplicate keys.
	for _, p := range n.parameters.All() {
		if !d.Require(p.Load(d.Bytes(), isQuantised)) {
			return nil, d.Err()
		}
	}
	n.refreshCaches(1, false)
	return n, nil
}
