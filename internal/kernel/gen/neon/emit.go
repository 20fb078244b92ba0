package main

import (
	"fmt"
	"log"
	"slices"
	"strings"
)

// register is a virtual register that is live from instruction first to instruction last.
// allocateRegisters assigns its physical number.
type register struct {
	isVector            bool
	first, last, number int
}

// Format prints only the register number, because the prefix depends on the instruction.
func (r *register) Format(out fmt.State, _ rune) { fmt.Fprint(out, r.number) }

func (r *register) markUsed() { r.last = len(current.code) }

// A gpRegister is a general-purpose register. A vec is a vector register with four 32-bit lanes.
type (
	gpRegister struct{ *register }
	vec        struct{ *register }
)

// function is the state of the kernel being generated.
type function struct {
	arguments             map[string]int64
	constants             map[uint32]vec
	registers             []*register
	prologue              []func() string
	code                  []func() string
	labelCount, frameSize int
}

var current function

func newRegister(isVector bool) *register {
	r := &register{isVector: isVector, first: len(current.code), last: len(current.code)}
	current.registers = append(current.registers, r)
	return r
}

func newVec() vec { return vec{newRegister(true)} }

// emitInstruction appends an instruction in Go assembler syntax.
func emitInstruction(format string, operands ...any) {
	for _, operand := range operands {
		if r, ok := operand.(interface{ markUsed() }); ok {
			r.markUsed()
		}
	}
	current.code = append(current.code, func() string { return "\t" + fmt.Sprintf(format, operands...) })
}

// emitToRegister appends an instruction whose last operand is a new general-purpose register, which it returns.
func emitToRegister(format string, operands ...any) gpRegister {
	result := gpRegister{newRegister(false)}
	emitInstruction(format+", R%d", append(operands, result)...)
	return result
}

// loadBits returns a register with w in every lane. It is loaded once, in the kernel's prologue.
func loadBits(w uint32) vec {
	if _, loaded := current.constants[w]; !loaded {
		v := newVec()
		v.first = -1
		current.constants[w] = v
		current.prologue = append(current.prologue, func() string {
			return fmt.Sprintf("\tMOVD $0x%08x, R0\n\tVDUP R0, V%d.S4", w, v)
		})
	}
	return current.constants[w]
}

func newLabel(prefix string) string {
	current.labelCount++
	return fmt.Sprint(prefix, current.labelCount)
}

func emitLabel(label string) {
	current.code = append(current.code, func() string { return label + ":" })
}

// emitIf emits body under the test "a condition b". condition is LT, GE, GT or NE, and b is a register
// or an immediate.
func emitIf[T gpRegister | int](a gpRegister, condition string, b T, body func()) {
	if limit, ok := any(b).(gpRegister); ok {
		emitInstruction("CMP R%d, R%d", limit, a)
	} else {
		emitInstruction("CMP $%d, R%d", b, a)
	}
	done := newLabel("done")
	emitInstruction("B%s %s", map[string]string{"LT": "GE", "GE": "LT", "GT": "LE", "NE": "EQ"}[condition], done)
	body()
	emitLabel(done)
}

// emitWhile emits a loop that repeats body while "a condition b" holds.
func emitWhile[T gpRegister | int](a gpRegister, condition string, b T, body func()) {
	loop := newLabel("loop")
	start := len(current.code)
	emitLabel(loop)
	emitIf(a, condition, b, func() {
		body()
		// A register defined before the loop and used in it stays live until the backward branch.
		for _, r := range current.registers {
			if r.first < start && r.last >= start {
				r.markUsed()
			}
		}
		emitInstruction("B %s", loop)
	})
}

// allocateRegisters assigns each register the lowest number that is free during its live range (linear scan).
func (f *function) allocateRegisters() {
	// Some general-purpose registers from R16 up are reserved by the linker, the platform or the runtime.
	freeAfter := map[bool][]int{false: slices.Repeat([]int{-2}, 16), true: slices.Repeat([]int{-2}, 32)}
	slices.SortStableFunc(f.registers, func(a, b *register) int { return a.first - b.first })
	for _, r := range f.registers {
		r.number = slices.IndexFunc(freeAfter[r.isVector], func(last int) bool { return last < r.first })
		if r.number < 0 {
			log.Fatal("register allocation failed: too many live registers")
		}
		freeAfter[r.isVector][r.number] = r.last
	}
}

func (f *function) formatAssembly() string {
	f.allocateRegisters()
	var text strings.Builder
	for _, line := range slices.Concat(f.prologue, f.code) {
		fmt.Fprintln(&text, line())
	}
	return text.String()
}
