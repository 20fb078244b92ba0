//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func init() {
	if hasAVX2 {
		gemmPanel = gemmPanelAVX2
		packRows = packRowsAVX2
		transposeStrip = transposeStripAVX2
		gemmQuantisedPanel = gemmQuantisedPanelAVX2
		quantiseRow = quantiseRowAVX2
		addDequantised = addDequantisedAVX2
	}
	if hasAVX512 {
		gemmPanelGroup = gemmPanelGroupAVX512
	}
	if hasAVX512 && cpu.X86.HasAVX512VNNI {
		gemmQuantisedPanelGroup = gemmQuantisedPanelGroupAVX512
	}
}
