package hmm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/hmm"
	"github.com/tagbench/tagbench/tagger"
)

func Example() {
	data := dataset.Index([]dataset.Sentence{
		{Words: []string{"the", "cats", "walked"}, Tags: []string{"DET", "NOUN", "VERB"}},
		{Words: []string{"dogs", "barked"}, Tags: []string{"NOUN", "VERB"}},
	})
	model, err := hmm.Trainer.Fit(context.Background(), tagger.Training{Data: data})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Tag(context.Background(), [][]string{{"The", "frogs", "jumped"}}))
	// Output: [[DET NOUN VERB]] <nil>
}
