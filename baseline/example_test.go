package baseline_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tagbench/tagbench/baseline"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

func Example() {
	data := dataset.Index([]dataset.Sentence{
		{Words: []string{"we", "can", "fish"}, Tags: []string{"PRON", "AUX", "VERB"}},
		{Words: []string{"we", "can", "swim"}, Tags: []string{"PRON", "AUX", "VERB"}},
		{Words: []string{"we", "can", "peas"}, Tags: []string{"PRON", "VERB", "NOUN"}},
	})
	model, err := baseline.Trainer.Fit(context.Background(), tagger.Training{Data: data})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Tag(context.Background(), [][]string{{"we", "can", "dance"}}))
	// Output: [[PRON AUX VERB]] <nil>
}
