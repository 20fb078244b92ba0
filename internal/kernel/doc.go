// Package kernel holds the float32 and 8-bit loops that the taggers spend their time in.
//
// Kernels come in families. A family F has:
//
//   - F.go: the exported functions, which check lengths and call through a
//     function variable, and the portable twin that each variable starts as;
//   - gen/F: the avo program that writes F_avx2_amd64.s and its declarations
//     (run "go generate ./..." in gen, which is a module of its own);
//   - F_amd64.go: an init that points the variables at the assembly;
//   - gen/neon/F.go: its part of the program that writes neon_arm64.s, with
//     the declarations and the init beside it;
//   - F_test.go: each variable against its twin, at awkward lengths, between sentinels.
//
// The matrix products (from gen/wide), the LSTM cell and the optimiser also have
// AVX-512 forms, which give the same bits as the AVX2 ones.
//
// Kernels are serial, and an element's result depends on neither its
// alignment nor its position, so work may be divided in any way.
package kernel

var instructionSet = "portable"

// InstructionSet names the kernels in use. Results are reproducible to the
// bit only within one instruction set.
func InstructionSet() string { return instructionSet }
