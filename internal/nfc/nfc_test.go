package nfc

import (
	"strings"
	"testing"
)

func TestNormalisingNFCInputDoesNotAllocate(t *testing.T) {
	sentences := [][]string{strings.Fields("plain café привет 世界")}
	if count := testing.AllocsPerRun(10, func() { NormaliseWords(sentences) }); count != 0 {
		t.Errorf("%v allocations, expected 0", count)
	}
}
