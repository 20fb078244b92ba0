package bench_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/tagbench/tagbench/bench"
	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/dataset"
)

func Example() {
	directory, err := os.MkdirTemp("", "results")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(directory)

	study := &bench.Study{
		// Most corpora set Path instead of Sentences.
		Corpora: []bench.Corpus{{Name: "tiny", Sentences: []dataset.Sentence{
			{Words: []string{"dogs", "chase", "cats"}, Tags: []string{"NOUN", "VERB", "NOUN"}},
			{Words: []string{"cats", "chase", "dogs"}, Tags: []string{"NOUN", "VERB", "NOUN"}},
		}}},
		Taggers:  []bench.Tagger{{Kind: "baseline"}},
		Protocol: bench.DefaultProtocol(),
	}
	study.Protocol.Folds = 2

	ctx := context.Background()
	plan, err := bench.NewPlan(ctx, study, catalog.All(), directory)
	if err != nil {
		log.Fatal(err)
	}
	if err := plan.Run(ctx, catalog.All(), bench.Options{}); err != nil {
		log.Fatal(err)
	}
	results, _, err := plan.Results()
	if err != nil {
		log.Fatal(err)
	}
	for _, run := range results.Datasets[0].Runs {
		fmt.Println(run.System, run.Fold, run.Predicted)
	}
	// Output:
	// baseline 0 [NOUN VERB NOUN]
	// baseline 1 [NOUN VERB NOUN]
}
