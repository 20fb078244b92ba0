package neural

import "github.com/tagbench/tagbench/tagger"

func (r *trainingRun) encodeCheckpoint(e *tagger.Encoder) {
	e.Int(r.completedEpochs)
	e.Int(r.bestEpoch)
	e.Int(r.bestCorrectCount)
	e.Float32s(r.bestWeights)
	for _, buffer := range r.optimiser.Buffers() {
		e.Float32s(buffer)
	}
}

// restoreCheckpoint restores the state serialised by encodeCheckpoint, if a checkpoint exists.
func (r *trainingRun) restoreCheckpoint() error {
	d := r.Checkpoint.Restore()
	if d == nil {
		return nil
	}
	r.completedEpochs = d.Int()
	r.bestEpoch = d.Int()
	r.bestCorrectCount = d.Int()
	r.bestWeights = d.Float32s()
	for _, buffer := range r.optimiser.Buffers() {
		stored := d.Float32s()
		d.Require(len(stored) == len(buffer))
		copy(buffer, stored)
	}
	r.network.parameters.ClearGradients()
	return d.Err()
}
