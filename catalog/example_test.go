package catalog_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/tagger"
)

// Train a tagger, save it, load the model file and tag a sentence.
func Example() {
	ctx := context.Background()
	directory, err := os.MkdirTemp("", "tagbench")
	exitOnError(err)
	defer os.RemoveAll(directory)
	path := filepath.Join(directory, "hmm.model")

	trainer, err := catalog.All().Find("hmm")
	exitOnError(err)
	trained, err := trainer.Fit(ctx, tagger.Training{Data: dataset.Index([]dataset.Sentence{
		{Words: []string{"the", "dog", "barks"}, Tags: []string{"DET", "NOUN", "VERB"}},
		{Words: []string{"a", "cat", "sleeps"}, Tags: []string{"DET", "NOUN", "VERB"}},
	})})
	exitOnError(err)
	exitOnError(trained.Save(path))

	model, err := catalog.All().Load(path)
	exitOnError(err)
	tags, err := model.Tag(ctx, [][]string{{"the", "cat", "runs"}})
	exitOnError(err)
	fmt.Println(tags[0])
	// Output: [DET NOUN VERB]
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
