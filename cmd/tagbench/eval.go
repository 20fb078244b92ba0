package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/corpus"
	"github.com/tagbench/tagbench/eval"
)

// evalCommand holds the flags of eval.
type evalCommand struct {
	*globalFlags
	corpus corpusFlags
	// request receives the flags that are fields of eval.Request.
	request eval.Request

	modelPath, allowedCommand string
	isJSON                    bool
}

func newEvalCommand(global *globalFlags) *cobra.Command {
	c := &evalCommand{globalFlags: global}
	cmd := &cobra.Command{
		Use:   "eval (--model FILE | --predicted FILE [--train FILE]) GOLD",
		Short: "Score a model, or a file of predictions, against gold tags",
		Long: `Score a model, or a file of predictions, against gold tags.

GOLD is a file, a directory or a treebank; if it has a test part, only that is
scored. A directory or treebank that resolves to the training data is rejected; a
file of training data gives a result labelled as training accuracy.
A word is out of vocabulary (OOV) if it does not occur in the training data.
For CoNLL-U, the metrics of UD's eval.py are also reported.`,
		Args: cobra.ExactArgs(1),
		RunE: c.evaluateTagger,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.modelPath, "model", "", "model `FILE` to tag GOLD with")
	flags.StringVar(&c.request.Predicted, "predicted", "", "`FILE` with the words of GOLD and their predicted tags")
	addPredictedColumnFlag(cmd, &c.request.PredictedColumn)
	flags.StringVar(&c.request.Train, "train", "", "training `CORPUS` of the predictions, for OOV accuracy")
	flags.BoolVar(&c.isJSON, "json", false, "print one JSON object")
	flags.BoolVar(&c.request.Calibration, "calibration", false,
		"also report the expected calibration error of the model's probabilities")
	addCommandFlag(cmd, &c.allowedCommand)
	c.corpus.addFlags(cmd)
	cmd.MarkFlagsOneRequired("model", "predicted")
	cmd.MarkFlagsMutuallyExclusive("model", "predicted")
	cmd.MarkFlagsMutuallyExclusive("model", "train")
	cmd.MarkFlagsMutuallyExclusive("model", "predicted-column")
	cmd.MarkFlagsMutuallyExclusive("command", "predicted")
	cmd.MarkFlagsMutuallyExclusive("calibration", "predicted")
	return cmd
}

func (c *evalCommand) evaluateTagger(cmd *cobra.Command, args []string) error {
	options, err := c.corpus.getOptions(c.getLogWriter(cmd))
	if err != nil {
		return err
	}
	request := c.request
	request.Gold = args[0]
	request.Options = options
	request.Threads = c.threadCount
	request.SelectPart = func(
		_ context.Context, options corpus.Options, source string, part corpus.Part,
	) (corpus.Selection, error) {
		return c.selectPart(cmd, options, source, part)
	}
	if request.Predicted == "" {
		request.Model, err = loadModel(c.modelPath, c.allowedCommand)
		if err != nil {
			return err
		}
	}
	evaluation, err := eval.Evaluate(cmd.Context(), request)
	if errors.Is(err, eval.ErrLayerMismatch) {
		return usageError{fmt.Errorf("--tags: %w", err)}
	}
	if err != nil {
		return err
	}
	printWarnings(cmd, evaluation.Name, evaluation.Warnings...)
	if c.isJSON {
		return printEvaluationJSON(cmd.OutOrStdout(), evaluation)
	}
	return printEvaluation(cmd.OutOrStdout(), evaluation)
}
