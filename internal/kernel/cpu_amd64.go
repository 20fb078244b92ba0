//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var (
	hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	// AVX-512 results are bit-identical to AVX2 results, so InstructionSet does not distinguish the two.
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasBMI2
)

func init() {
	if hasAVX2 {
		instructionSet = "avx2+fma"
	}
}
