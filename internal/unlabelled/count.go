package unlabelled

import (
	"context"
	"fmt"
	"iter"
	"sync"

	"github.com/tagbench/tagbench/dataset"
)

const (
	chunkTokens = 1 << 14
	// maxWorkers is low because each worker has its own vocabulary, and the
	// single reader goroutine cannot saturate more workers.
	maxWorkers = 3
)

// chunk is a sequence of complete sentences. Counting replaces words with
// tokens, which are IDs in the vocabulary of worker.
type chunk struct {
	words  []string
	tokens []int32
	worker int
}

// wordCounter maps words to IDs and counts them, concurrently with reading.
type wordCounter struct {
	vocabularies []*dataset.Vocabulary // Indexed by worker.
	// queue is nil with one thread, in which case the reader counts synchronously.
	queue       chan *chunk
	freeBuffers chan []string
	workers     sync.WaitGroup
}

func startWordCounter(threads int) *wordCounter {
	workerCount := min(max(threads-1, 1), maxWorkers)
	c := &wordCounter{freeBuffers: make(chan []string, 3*workerCount+1)}
	for range workerCount {
		c.vocabularies = append(c.vocabularies, &dataset.Vocabulary{})
	}
	if threads > 1 {
		c.queue = make(chan *chunk, 2*workerCount)
		for worker := range workerCount {
			c.workers.Go(func() {
				for next := range c.queue {
					c.countChunk(next, worker)
				}
			})
		}
	}
	return c
}

func (c *wordCounter) countChunk(next *chunk, worker int) {
	next.tokens = make([]int32, len(next.words))
	next.worker = worker
	vocabulary := c.vocabularies[worker]
	for i, word := range next.words {
		next.tokens[i] = vocabulary.AddCopy(word)
	}
	c.freeBuffers <- next.words[:0]
	next.words = nil
}

// readChunks consumes sentences and returns their chunks after all workers have exited.
func (c *wordCounter) readChunks(
	ctx context.Context, sentences iter.Seq2[[]string, error], endToken string,
) ([]*chunk, error) {
	if c.queue != nil {
		defer c.workers.Wait()
		defer close(c.queue)
	}
	var chunks []*chunk
	var words []string
	tokenCount := 0
	flushChunk := func() error {
		tokenCount += len(words)
		if tokenCount > MaxTokens {
			return fmt.Errorf("text exceeds the limit of %d tokens; use a subset", MaxTokens)
		}
		next := &chunk{words: words}
		chunks = append(chunks, next)
		if c.queue != nil {
			c.queue <- next
		} else {
			c.countChunk(next, 0)
		}
		select {
		case words = <-c.freeBuffers:
		default:
			words = nil
		}
		return ctx.Err()
	}
	for sentence, err := range sentences {
		if err != nil {
			return nil, err
		}
		words = append(words, sentence...)
		if endToken != "" && len(sentence) > 0 {
			words = append(words, endToken)
		}
		if len(words) >= chunkTokens {
			if err := flushChunk(); err != nil {
				return nil, err
			}
		}
	}
	err := flushChunk()
	return chunks, err
}
