package brown_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/tagbench/tagbench/brown"
	"github.com/tagbench/tagbench/tagger"
)

func Example() {
	// corpus.Text returns an iterator of this type for text files.
	text := func(yield func([]string, error) bool) {
		yield(strings.Fields("the cat sleeps a dog sleeps the dog eats a cat eats the cat eats"), nil)
	}
	entries, err := brown.Train(context.Background(), text, tagger.Settings{"clusters": "3", "min-count": "1"}, 1, nil)
	if err != nil {
		log.Fatal(err)
	}
	if err := brown.Write(os.Stdout, entries); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 0	cat	3
	// 0	dog	2
	// 10	the	3
	// 10	a	2
	// 11	eats	3
	// 11	sleeps	2
}
