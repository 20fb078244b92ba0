package bench

import (
	"time"

	"github.com/tagbench/tagbench/bench/internal/store"
	"github.com/tagbench/tagbench/internal/cputime"
	"github.com/tagbench/tagbench/tagger"
)

// checkpointer stores a trainer's state, prefixed with the accumulated training CPU time.
type checkpointer struct {
	records     *store.Store
	jobKey      store.Key
	minInterval time.Duration
	stopwatch   *cputime.Stopwatch

	// trainSeconds is the CPU time up to the last checkpoint, including that of earlier processes.
	trainSeconds float64
	isRestored   bool
	// lastSaveTime is the end of the last save, or else the start of training.
	lastSaveTime     time.Time
	lastSaveDuration time.Duration
}

func newCheckpointer(
	records *store.Store, jobKey store.Key, minInterval time.Duration, stopwatch *cputime.Stopwatch,
) *checkpointer {
	return &checkpointer{
		records: records, jobKey: jobKey, minInterval: minInterval, stopwatch: stopwatch, lastSaveTime: time.Now(),
	}
}

// Save stores a checkpoint, unless the minimum interval since lastSaveTime has not elapsed.
func (c *checkpointer) Save(encode func(*tagger.Encoder)) error {
	const minTrainToSaveRatio = 20 // This limits the checkpoint overhead on a slow disk to 5% of the elapsed time.
	if c.minInterval > 0 && time.Since(c.lastSaveTime) < max(c.minInterval, minTrainToSaveRatio*c.lastSaveDuration) {
		return nil
	}
	start := time.Now()
	c.trainSeconds += c.stopwatch.MeasureInterval()
	var e tagger.Encoder
	e.Float64(c.trainSeconds)
	encode(&e)
	err := c.records.Put(store.Checkpoints, c.jobKey, e.Data())
	c.stopwatch.MeasureInterval() // Saving does not count as training time.
	c.lastSaveTime = time.Now()
	c.lastSaveDuration = time.Since(start)
	return err
}

// Restore returns a decoder for the trainer's stored state, or nil if there is no valid checkpoint.
func (c *checkpointer) Restore() *tagger.Decoder {
	data, err := c.records.Get(store.Checkpoints, c.jobKey)
	if err != nil {
		return nil
	}
	d := tagger.NewDecoder(data)
	c.trainSeconds = d.Float64()
	c.isRestored = true
	return d
}

// discardCheckpoint removes a checkpoint that the trainer could not decode.
func (c *checkpointer) discardCheckpoint() {
	c.records.Remove(store.Checkpoints, c.jobKey)
	c.trainSeconds = 0
}
