package eval

import (
	"strings"
	"testing"

	"github.com/tagbench/tagbench/tagset"
)

func TestUDScoresFollowEvalPy(t *testing.T) {
	parseAnnotation := func(row string) tagset.Annotation {
		cells := strings.Fields(row)
		return tagset.Annotation{UPOS: cells[0], XPOS: cells[1], Feats: cells[2]}
	}
	var gold, predicted []tagset.Annotation
	for _, pair := range [][2]string{
		{"NOUN N Case=Nom|Number=Sing", "NOUN N Number=Sing|Case=Nom"}, // Feature order is ignored.
		{"NOUN N Case=Acc,Dat", "NOUN N Case=Dat,Acc"},                 // Value order is significant.
		{"NOUN _ Number[psor]=Sing", "NOUN _ _"},                       // Only AllFeats scores a layered feature.
		{"VERB _ _", "VERB V _"},                                       // A blank is not a wildcard.
		{"ADJ A case=nom", "ADV A Typo=Yes"},
	} {
		gold = append(gold, parseAnnotation(pair[0]))
		predicted = append(predicted, parseAnnotation(pair[1]))
	}
	countOf5 := func(correct int) Count { return Count{correct, 5} }
	for layer, expected := range map[string]UDScores{
		tagset.LayerAll: {
			UPOS: countOf5(4), XPOS: countOf5(4), UFeats: countOf5(4), AllTags: countOf5(2), AllFeats: countOf5(2),
		},
		tagset.LayerFeats: {UPOS: countOf5(4), UFeats: countOf5(4), AllFeats: countOf5(2)},
		tagset.LayerXPOS:  {XPOS: countOf5(4)},
		"upos+Case":       {UPOS: countOf5(4)},
	} {
		if got := scoreUD(gold, predicted, layer); got != expected {
			t.Errorf("%s: got %+v, expected %+v", layer, got, expected)
		}
	}
	blank := []tagset.Annotation{parseAnnotation("X _ _")}
	expected := UDScores{UPOS: Count{1, 1}, AllTags: Count{1, 1}}
	if got := scoreUD(blank, blank, tagset.LayerUPOS); got != expected {
		t.Errorf("blank columns: got %+v, expected %+v", got, expected)
	}
}
