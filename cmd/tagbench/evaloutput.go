package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tagbench/tagbench/eval"
)

func printEvaluation(w io.Writer, e *eval.Evaluation) error {
	overlap := eval.Overlap{}
	if e.Overlap != nil {
		overlap = *e.Overlap
	}
	var text strings.Builder
	labelWidth := len("OOV accuracy ")
	if overlap.IncludesTraining() {
		labelWidth = len("Training accuracy ")
	}
	printRow := func(label string, count eval.Count, note string) {
		score := "   n/a"
		if count.Tokens > 0 {
			score = fmt.Sprintf("%6.2f  %d of %d", count.Percent(), count.Correct, count.Tokens)
		}
		fmt.Fprintf(&text, "%-*s%s%s\n", labelWidth, label, score, note)
	}
	all := e.Accuracy.All
	switch overlap.Role {
	case eval.TrainingData:
		printRow("Training accuracy", all, " ("+e.Layer+"; on the training data, not an estimate for unseen text)")
	case eval.PartlyTrainingData:
		printRow("Accuracy", all, " ("+e.Layer+"; inflated by training data)")
		printRow("Training accuracy", e.Training, "")
		printRow("Held-out accuracy", e.HeldOut, "")
	case eval.DevData:
		printRow("Accuracy", all, " ("+e.Layer+"; on the model's dev set, so optimistic after early stopping)")
	default:
		printRow("Accuracy", all, " ("+e.Layer+")")
	}
	if e.Overlap != nil {
		printRow("OOV accuracy", e.Accuracy.OOV, "")
	} else {
		printRow("OOV accuracy", e.Accuracy.OOV, "  (requires --train)")
	}
	if e.CalibrationError != nil {
		fmt.Fprintf(&text, "\nExpected calibration error: %.3f\n", *e.CalibrationError)
	}
	if ud := e.UD; ud != nil {
		text.WriteString("\nMetrics of UD's eval.py:\n")
		printRow("UPOS", ud.UPOS, "")
		printRow("XPOS", ud.XPOS, "")
		printRow("UFeats", ud.UFeats, "")
		printRow("AllTags", ud.AllTags, "")
		text.WriteString("\nIncluding the features that eval.py ignores:\n")
		printRow("All features", ud.AllFeats, "")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func printEvaluationJSON(w io.Writer, e *eval.Evaluation) error {
	toPercent := func(count eval.Count) *float64 {
		if count.Tokens == 0 {
			return nil
		}
		return new(count.Percent())
	}
	type udScores struct {
		UPOS     *float64 `json:"upos"`
		XPOS     *float64 `json:"xpos"`
		UFeats   *float64 `json:"ufeats"`
		AllTags  *float64 `json:"alltags"`
		AllFeats *float64 `json:"all_features"`
	}
	object := struct {
		Layer            string        `json:"layer"`
		EvaluatedOn      eval.DataRole `json:"evaluated_on,omitempty"`
		Tokens           int           `json:"tokens"`
		Correct          int           `json:"correct"`
		Accuracy         *float64      `json:"accuracy"`
		TrainingTokens   int           `json:"training_tokens,omitempty"`
		HeldOutAccuracy  *float64      `json:"held_out_accuracy,omitempty"`
		OOVTokens        int           `json:"oov_tokens"`
		OOVCorrect       int           `json:"oov_correct"`
		OOVAccuracy      *float64      `json:"oov_accuracy"`
		CalibrationError *float64      `json:"calibration_error,omitempty"`
		*udScores
	}{
		Layer:            e.Layer,
		Tokens:           e.Accuracy.All.Tokens,
		Correct:          e.Accuracy.All.Correct,
		Accuracy:         toPercent(e.Accuracy.All),
		OOVTokens:        e.Accuracy.OOV.Tokens,
		OOVCorrect:       e.Accuracy.OOV.Correct,
		OOVAccuracy:      toPercent(e.Accuracy.OOV),
		CalibrationError: e.CalibrationError,
	}
	if e.Overlap != nil {
		object.EvaluatedOn = e.Overlap.Role
		if e.Overlap.IncludesTraining() {
			object.TrainingTokens = e.Overlap.TrainingTokens
			object.HeldOutAccuracy = toPercent(e.HeldOut)
		}
	}
	if ud := e.UD; ud != nil {
		object.udScores = &udScores{
			UPOS:     toPercent(ud.UPOS),
			XPOS:     toPercent(ud.XPOS),
			UFeats:   toPercent(ud.UFeats),
			AllTags:  toPercent(ud.AllTags),
			AllFeats: toPercent(ud.AllFeats),
		}
	}
	return json.NewEncoder(w).Encode(object)
}
