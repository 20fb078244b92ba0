package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tagbench/tagbench/catalog"
	"github.com/tagbench/tagbench/external"
	"github.com/tagbench/tagbench/tagger"
)

func addCommandFlag(cmd *cobra.Command, allowedCommand *string) {
	cmd.Flags().StringVar(allowedCommand, "command", "",
		"`PROGRAM` that an external model may run, with its leading arguments")
}

// loadModel reads the model at path. An external model may run only allowedCommand.
func loadModel(path, allowedCommand string) (*tagger.Model, error) {
	// Garbage collection is disabled because nearly all allocations of loading stay live.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	model, err := catalog.All().Load(path)
	switch {
	case err != nil:
		return nil, err
	case allowedCommand != "":
		if err := external.Allow(model, allowedCommand); err != nil {
			return nil, usageError{fmt.Errorf("--command: %w", err)}
		}
	case model.Kind == external.Trainer.Name:
		return nil, fmt.Errorf("%s: %w; its training command was %q; if the model is trusted, pass it to --command",
			path, external.ErrNotAllowed, model.Settings["command"])
	}
	return model, nil
}
