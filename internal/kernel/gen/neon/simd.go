package main

import (
	"fmt"
	"math"
	"strings"
)

// operation is a vector instruction that Go's assembler does not support: its encoding with all register fields
// zero, and its text in Arm syntax.
type operation struct {
	encoding uint32
	syntax   string
}

var (
	fadd       = operation{0x4e20d400, "fadd vD.4s, vN.4s, vM.4s"}
	fsub       = operation{0x4ea0d400, "fsub vD.4s, vN.4s, vM.4s"}
	fmul       = operation{0x6e20dc00, "fmul vD.4s, vN.4s, vM.4s"}
	fdiv       = operation{0x6e20fc00, "fdiv vD.4s, vN.4s, vM.4s"}
	fmax       = operation{0x4e20f400, "fmax vD.4s, vN.4s, vM.4s"}
	fmin       = operation{0x4ea0f400, "fmin vD.4s, vN.4s, vM.4s"}
	faddp      = operation{0x6e20d400, "faddp vD.4s, vN.4s, vM.4s"}
	fmaxp      = operation{0x6e20f400, "fmaxp vD.4s, vN.4s, vM.4s"}
	fcmge      = operation{0x6e20e400, "fcmge vD.4s, vN.4s, vM.4s"}
	fcmgt      = operation{0x6ea0e400, "fcmgt vD.4s, vN.4s, vM.4s"}
	cmgt       = operation{0x4ea03400, "cmgt vD.4s, vN.4s, vM.4s"}
	mul        = operation{0x4ea09c00, "mul vD.4s, vN.4s, vM.4s"}
	fsqrt      = operation{0x6ea1f800, "fsqrt vD.4s, vN.4s"}
	scvtf      = operation{0x4e21d800, "scvtf vD.4s, vN.4s"}
	fabs       = operation{0x4ea0f800, "fabs vD.4s, vN.4s"}
	fcvtns     = operation{0x4e21a800, "fcvtns vD.4s, vN.4s"}
	sxtlBytes  = operation{0x0f08a400, "sxtl vD.8h, vN.8b"}
	sxtlHalves = operation{0x0f10a400, "sxtl vD.4s, vN.4h"}
	smull      = operation{0x0e20c000, "smull vD.8h, vN.8b, vM.8b"}
	smull2     = operation{0x4e20c000, "smull2 vD.8h, vN.16b, vM.16b"}
	addpHalves = operation{0x4e60bc00, "addp vD.8h, vN.8h, vM.8h"}
	sadalp     = operation{0x4e606800, "sadalp vD.4s, vN.8h"}
	// sdot adds to each lane of D the dot product of that lane's four bytes of N with the first four bytes of M.
	sdot = operation{0x4f80e000, "sdot vD.4s, vN.16b, vM.4b[0]"}
)

// encodeFMLAByLane returns the instruction D += N * M[lane].
func encodeFMLAByLane(lane int) operation {
	return operation{0x4f801000 | uint32(lane&1<<21|lane>>1<<11), fmt.Sprintf("fmla vD.4s, vN.4s, vM.s[%d]", lane)}
}

// emit appends the instruction with registers as its operands D, N and M.
func (o operation) emit(registers ...vec) {
	for _, r := range registers {
		r.markUsed()
	}
	current.code = append(current.code, func() string {
		encoding := o.encoding
		syntax := o.syntax
		for i, r := range registers {
			encoding |= uint32(r.number) << []int{0, 5, 16}[i]
			syntax = strings.Replace(syntax, "DNM"[i:i+1], fmt.Sprint(r), 1)
		}
		return fmt.Sprintf("\tWORD $0x%08x // %s", encoding, syntax)
	})
}

// apply returns the operation's result in a new register.
func (o operation) apply(operands ...vec) vec {
	result := newVec()
	o.emit(append([]vec{result}, operands...)...)
	return result
}

// applyOp returns "a op b" in a new register, for an instruction that Go's
// assembler supports. shape is the lane arrangement.
func applyOp(op, shape string, a, b vec) vec {
	result := newVec()
	emitInstruction("%s V%d.%s, V%d.%s, V%d.%s", op, b, shape, a, shape, result, shape)
	return result
}

func emitAnd(a, b vec) vec { return applyOp("VAND", "B16", a, b) }

func emitShift(op string, a vec, by int) vec {
	result := newVec()
	emitInstruction("%s $%d, V%d.S4, V%d.S4", op, by, a, result)
	return result
}

// addProduct computes sum += a*b as a fused multiply-add, and returns sum.
func addProduct(sum, a, b vec) vec {
	emitInstruction("VFMLA V%d.S4, V%d.S4, V%d.S4", b, a, sum)
	return sum
}

// subtractProduct computes sum -= a*b as a fused multiply-subtract, and returns sum.
func subtractProduct(sum, a, b vec) vec {
	emitInstruction("VFMLS V%d.S4, V%d.S4, V%d.S4", b, a, sum)
	return sum
}

func loadFloat(x float32) vec { return loadBits(math.Float32bits(x)) }

func copyVec(v vec) vec { return applyOp("VORR", "B16", v, v) }

func newZeroVecs(n int) []vec {
	vectors := make([]vec, n)
	for i := range vectors {
		vectors[i] = newVec()
		emitInstruction("VMOVI $0, V%d.B16", vectors[i])
	}
	return vectors
}

// sumLanes returns a register with the sum of the lanes of v[i] in lane i.
func sumLanes(v []vec) vec { return faddp.apply(faddp.apply(v[0], v[1]), faddp.apply(v[2], v[3])) }

// loadVec reads the vector at byte offset 16*index from src.
func loadVec(src gpRegister, index int) vec {
	return lanes{width: 4, unrollIndex: index}.loadLanes(src)
}

func storeVec(v vec, dst gpRegister, index int) {
	lanes{width: 4, unrollIndex: index}.storeLanes(v, dst)
}

// computeAddress returns the address of base[index], for 4-byte elements.
func computeAddress(base, index gpRegister) gpRegister {
	return emitToRegister("ADD R%d<<2, R%d", index, base)
}

// advancePointers adds n 4-byte elements to each of pointers.
func advancePointers(n int, pointers ...gpRegister) {
	for _, pointer := range pointers {
		emitInstruction("ADD $%d, R%d", 4*n, pointer)
	}
}

// emitStridedLoop emits a loop that, while n >= step, runs body, advances pointers by step and subtracts step from n.
func emitStridedLoop(n gpRegister, step int, pointers []gpRegister, body func()) {
	emitWhile(n, "GE", step, func() {
		body()
		advancePointers(step, pointers...)
		emitInstruction("SUB $%d, R%d", step, n)
	})
}

// lanes selects the elements that a loop body processes: four, or one in the remainder loop.
type lanes struct {
	width int
	// unrollIndex is the index of this copy of the unrolled body. It selects the copy's accumulator.
	unrollIndex int
}

func (l lanes) getMoveMnemonic() string { return map[int]string{1: "FMOVS", 4: "FMOVQ"}[l.width] }

// loadLanes reads the active lanes from src, and zeroes the others.
func (l lanes) loadLanes(src gpRegister) vec {
	v := newVec()
	emitInstruction("%s %d(R%d), F%d", l.getMoveMnemonic(), 16*l.unrollIndex, src, v)
	return v
}

func (l lanes) storeLanes(v vec, dst gpRegister) {
	emitInstruction("%s F%d, %d(R%d)", l.getMoveMnemonic(), v, 16*l.unrollIndex, dst)
}

// padLanes returns v with x, the identity element of a reduction, in the inactive lanes.
func (l lanes) padLanes(v vec, x float32) vec {
	if l.width == 4 {
		return v
	}
	padded := copyVec(loadFloat(x))
	emitInstruction("VMOV V%d.S[0], V%d.S[0]", v, padded)
	return padded
}

// emitVectorLoop emits a loop that runs body over n elements and advances pointers. It clobbers n.
// NEON has no masked loads, so the remainder runs through the same instructions one element at a time.
func emitVectorLoop(n gpRegister, unroll int, pointers []gpRegister, body func(lanes)) {
	if unroll > 1 {
		emitStridedLoop(n, 4*unroll, pointers, func() {
			for unrollIndex := range unroll {
				body(lanes{width: 4, unrollIndex: unrollIndex})
			}
		})
	}
	for _, width := range []int{4, 1} {
		emitStridedLoop(n, width, pointers, func() { body(lanes{width: width}) })
	}
}
