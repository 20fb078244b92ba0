package tagger

import "github.com/tagbench/tagbench/dataset"

// Encode writes the clusters, the lexicon and the vectors.
func (r Resources) Encode(e *Encoder) {
	e.writeStringMap(r.Clusters)
	encodeLexicon(e, r.Lexicon)
	if r.Vectors == nil {
		e.Int(0)
		return
	}
	e.Int(r.Vectors.Dim)
	e.Strings(r.Vectors.Words.Items)
	e.Float32s(r.Vectors.Values)
}

// DecodeResources reads the output of Resources.Encode.
func DecodeResources(d *Decoder) Resources {
	r := Resources{Clusters: d.readStringMap(), Lexicon: decodeLexicon(d)}
	if dim := d.Int(); dim > 0 {
		r.Vectors = &Vectors{Dim: dim, Words: dataset.NewVocabulary(d.Strings()), Values: d.Float32s()}
		d.Require(dim <= len(r.Vectors.Values) && len(r.Vectors.Values) == dim*r.Vectors.Words.Len())
	}
	return r
}

func encodeLexicon(e *Encoder, lexicon dataset.Lexicon) {
	words := listSortedKeys(lexicon)
	var tags dataset.Vocabulary
	var entries []int32 // For each word, its tag count and then its tag IDs.
	for _, word := range words {
		entries = append(entries, int32(len(lexicon[word])))
		for _, tag := range lexicon[word] {
			entries = append(entries, tags.Add(tag))
		}
	}
	e.Strings(words)
	e.Strings(tags.Items)
	e.Varints(entries)
}

func decodeLexicon(d *Decoder) dataset.Lexicon {
	words := d.Strings()
	tags := d.Strings()
	entries := d.Varints()
	if len(words) == 0 {
		return nil
	}
	lexicon := make(dataset.Lexicon, len(words))
	for _, word := range words {
		if !d.Require(len(entries) > 0 && entries[0] >= 0 && int(entries[0]) < len(entries)) {
			return nil
		}
		wordTags := make([]string, entries[0])
		for i, id := range entries[1:][:len(wordTags)] {
			if !d.Require(id >= 0 && int(id) < len(tags)) {
				return nil
			}
			wordTags[i] = tags[id]
		}
		lexicon[word] = wordTags
		entries = entries[1+len(wordTags):]
	}
	return lexicon
}
