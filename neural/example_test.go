package neural_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/neural"
	"github.com/tagbench/tagbench/tagger"
)

func Example() {
	trainer, err := neural.Trainers().Find("lstm-word-char")
	if err != nil {
		log.Fatal(err)
	}
	model, err := trainer.Fit(context.Background(), tagger.Training{
		Data: dataset.Index([]dataset.Sentence{
			{Words: []string{"owls", "hunt"}, Tags: []string{"NOUN", "VERB"}},
			{Words: []string{"the", "hunt", "ends"}, Tags: []string{"DET", "NOUN", "VERB"}},
		}),
		Settings: tagger.Settings{"epochs": "50", "char-hidden": "16", "hidden": "16"},
	})
	if err != nil {
		log.Fatal(err)
	}
	tags, err := model.Tag(context.Background(), [][]string{{"the", "owls", "hunt"}})
	fmt.Println(tags, err)
	// Output: [[DET NOUN VERB]] <nil>
}
