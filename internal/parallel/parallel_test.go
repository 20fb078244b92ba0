package parallel

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestForVisitsEachIndexOnce(t *testing.T) {
	for _, threads := range []int{0, 1, 2, 7} {
		visitCounts := make([]int, 100)
		For(threads, len(visitCounts), func(_, i int) { visitCounts[i]++ })
		if slices.Min(visitCounts) != 1 || slices.Max(visitCounts) != 1 {
			t.Errorf("%d threads: visit counts = %v, expected all 1", threads, visitCounts)
		}
	}
}

func TestForPropagatesWorkerPanic(t *testing.T) {
	defer func() {
		if panicValue := fmt.Sprint(recover()); !strings.Contains(panicValue, "simulated panic") {
			t.Errorf("recovered %q, expected the panic value of worker 1", panicValue)
		}
	}()
	var barrier sync.WaitGroup
	barrier.Add(2)
	For(2, 2, func(worker, _ int) {
		barrier.Done()
		barrier.Wait()
		if worker == 1 {
			panic("simulated panic")
		}
	})
}
