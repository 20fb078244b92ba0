package crf_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/tagbench/tagbench/crf"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

func Example() {
	ctx := context.Background()
	data := dataset.Index([]dataset.Sentence{
		{Words: strings.Fields("the dog barked"), Tags: strings.Fields("DET NOUN VERB")},
		{Words: strings.Fields("a cat purred"), Tags: strings.Fields("DET NOUN VERB")},
	})
	model, err := crf.Trainer.Fit(ctx, tagger.Training{Data: data, Settings: tagger.Settings{"window": "2"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Tag(ctx, [][]string{{"the", "cat", "jumped"}}))
	// Output: [[DET NOUN VERB]] <nil>
}
