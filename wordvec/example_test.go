package wordvec_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/tagbench/tagbench/tagger"
	"github.com/tagbench/tagbench/wordvec"
)

func Example() {
	// corpus.Text returns an iterator of this type for text files.
	text := func(yield func([]string, error) bool) {
		yield(strings.Fields("the cat saw the dog and the dog saw the cat"), nil)
	}
	vectors, err := wordvec.Train(context.Background(), text, tagger.Settings{"dim": "8", "min-count": "2"}, 1, 1, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(vectors.Words.Items, len(vectors.FindRow("Cat")))
	// Output: [the cat dog saw] 8
}
