package external_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/external"
	"github.com/tagbench/tagbench/internal/testutil"
	"github.com/tagbench/tagbench/tagger"
)

func Example() {
	ctx := context.Background()
	command := testutil.GetFakeTaggerCommand("works") // A typical command is "python3 mytagger.py".
	data := dataset.Index([]dataset.Sentence{{Words: []string{"dogs", "bark"}, Tags: []string{"NOUN", "VERB"}}})
	settings := tagger.Settings{"command": command}
	trained, err := external.Trainer.Fit(ctx, tagger.Training{Data: data, Settings: settings})
	if err != nil {
		log.Fatal(err)
	}
	loaded, err := tagger.Catalog{external.Trainer}.Unmarshal(trained.Marshal())
	if err != nil {
		log.Fatal(err)
	}
	if err := external.Allow(loaded, command); err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Tag(ctx, [][]string{{"dogs", "sleep"}}))
	// Output: [[NOUN VERB]] <nil>
}
