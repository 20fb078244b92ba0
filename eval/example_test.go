package eval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tagbench/tagbench/dataset"
	"github.com/tagbench/tagbench/eval"
)

// To score a model instead of a file of predictions, set Model and omit Predicted and Train.
func ExampleEvaluate() {
	evaluation, err := eval.Evaluate(context.Background(), eval.Request{
		Gold:      "testdata/gold.tsv",
		Predicted: "testdata/predicted.tsv",
		Train:     "testdata/train.tsv",
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("accuracy: %.2f%%\n", evaluation.Accuracy.All.Percent())
	fmt.Printf("OOV accuracy: %.2f%%\n", evaluation.Accuracy.OOV.Percent())
	fmt.Println("evaluated on:", evaluation.Overlap.Role)
	// Output:
	// accuracy: 85.71%
	// OOV accuracy: 50.00%
	// evaluated on: held-out
}

func ExampleAccuracy() {
	training := dataset.NewVocabulary([]string{"the", "dog"})
	gold := dataset.Sentence{
		Words: []string{"the", "old", "dog", "barks"},
		Tags:  []string{"DET", "ADJ", "NOUN", "VERB"},
	}
	var accuracy eval.Accuracy
	accuracy.Add(gold, []string{"DET", "ADJ", "NOUN", "NOUN"}, training)
	fmt.Println(accuracy.All.Percent(), accuracy.OOV.Percent())
	// Output: 75 50
}
