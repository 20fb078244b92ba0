package pruned_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tagbench/tagbench/crf/pruned"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

func Example() {
	data := dataset.Index([]dataset.Sentence{
		{Words: []string{"cats", "sleep"}, Tags: []string{"NOUN|Number=Plur", "VERB|Number=Plur"}},
		{Words: []string{"rain", "falls"}, Tags: []string{"NOUN|Number=Sing", "VERB|Number=Sing"}},
	})
	model, err := pruned.Trainer.Fit(context.Background(), tagger.Training{Data: data})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Tag(context.Background(), [][]string{{"bats", "creep"}}))
	// Output: [[NOUN|Number=Plur VERB|Number=Plur]] <nil>
}
