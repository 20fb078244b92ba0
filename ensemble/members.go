package ensemble

import (
	"context"
	"sync"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/internal/parallel"
	"github.com/tagbench/tagbench/internal/random"
	"github.com/tagbench/tagbench/tagger"
)

// member is one of several taggers that are trained as one job.
type member struct {
	trainer  *tagger.Trainer
	settings tagger.Settings
	weight   float64
}

// memberTrainingState merges the members' progress and checkpoints into those of the job.
type memberTrainingState struct {
	*tagger.Training
	// mutex guards the fields below, and the job's Progress and Checkpoint.
	mutex sync.Mutex
	// Indexed by member: its fraction of the total work, and the completed fraction of its own work.
	workFractions, progress []float64
	// models[i] is set if member i is trained; until then, states[i] is its last checkpoint, if any.
	models []*tagger.Model
	states [][]byte
}

// trainMembers trains members concurrently, each with its own seed. trainers
// decodes the trained members that a checkpoint contains.
func trainMembers(
	ctx context.Context, t *tagger.Training, members []member, trainers tagger.Catalog,
) ([]*tagger.Model, error) {
	state := &memberTrainingState{
		Training:      t,
		workFractions: estimateWorkFractions(members, t.Data),
		progress:      make([]float64, len(members)),
		models:        make([]*tagger.Model, len(members)),
		states:        make([][]byte, len(members)),
	}
	if err := state.restoreCheckpoint(trainers); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	parallel.For(t.Threads, len(members), func(_, i int) {
		if err := state.trainMember(ctx, i, members[i]); err != nil {
			cancel(err)
		}
	})
	return state.models, context.Cause(ctx)
}

// estimateWorkFractions returns each member's fraction of the total training time on data.
func estimateWorkFractions(members []member, data *dataset.Indexed) []float64 {
	size := tagger.Size{
		Tokens: len(data.WordIDs), Types: data.Words.Len(), Tags: data.Tags.Len(), Sentences: data.Len(),
	}
	fractions := make([]float64, len(members))
	totalSeconds := 0.0
	for i, m := range members {
		fractions[i] = m.trainer.EstimateCost(m.settings, size).Seconds
		totalSeconds += fractions[i]
	}
	for i := range fractions {
		fractions[i] /= totalSeconds
	}
	return fractions
}

func (s *memberTrainingState) trainMember(ctx context.Context, i int, m member) error {
	view := memberView{s, i}
	if s.models[i] != nil {
		view.reportProgress(1)
		return nil
	}
	training := *s.Training
	training.Settings = m.settings
	training.Progress = view.reportProgress
	training.Checkpoint = view
	training.Seed = random.New(s.Seed, "member", i).Uint64()
	training.Threads = int(float64(s.Threads)*s.workFractions[i] + 0.5)
	model, err := m.trainer.Fit(ctx, training)
	if err != nil {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.models[i] = model
	s.states[i] = nil
	return nil
}

func (s *memberTrainingState) encodeCheckpoint(e *tagger.Encoder) {
	for i, model := range s.models {
		var finished []byte
		if model != nil {
			finished = model.MarshalMember()
		}
		e.Bytes(finished)
		e.Bytes(s.states[i])
	}
}

func (s *memberTrainingState) restoreCheckpoint(trainers tagger.Catalog) (err error) {
	d := s.Checkpoint.Restore()
	if d == nil {
		return nil
	}
	for i := range s.models {
		if finished := d.Bytes(); len(finished) > 0 {
			if s.models[i], err = trainers.UnmarshalMember(finished, s.Header()); err != nil {
				return err
			}
		}
		s.states[i] = d.Bytes()
	}
	return d.Err()
}

// memberView is one member's view of the job's progress and checkpoint.
type memberView struct {
	job    *memberTrainingState
	member int
}

func (v memberView) reportProgress(done float64) {
	v.job.mutex.Lock()
	defer v.job.mutex.Unlock()
	v.job.progress[v.member] = done
	total := 0.0
	for i, fraction := range v.job.workFractions {
		total += fraction * v.job.progress[i]
	}
	v.job.Progress(min(total, 1))
}

// Save stores this member's state together with the last saved states of the other members.
func (v memberView) Save(encode func(*tagger.Encoder)) error {
	v.job.mutex.Lock()
	defer v.job.mutex.Unlock()
	return v.job.Checkpoint.Save(func(e *tagger.Encoder) {
		var memberEncoder tagger.Encoder
		encode(&memberEncoder)
		v.job.states[v.member] = memberEncoder.Data()
		v.job.encodeCheckpoint(e)
	})
}

func (v memberView) Restore() *tagger.Decoder {
	if state := v.job.states[v.member]; len(state) > 0 {
		return tagger.NewDecoder(state)
	}
	return nil
}
