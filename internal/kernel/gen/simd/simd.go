// Package simd provides the emitters that the amd64 kernel generators share.
package simd

import (
	"fmt"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Vec is a virtual vector register of float32 lanes.
type Vec = reg.VecVirtual

// width is the number of lanes in a Vec.
var width = 8

// UseAVX512 switches subsequent code to AVX-512.
// EmitExp, DefineIota, Pad and ReduceLanes support only AVX2.
func UseAVX512() { width = 16 }

// AddISASuffix appends the current instruction set, AVX2 or AVX512, to name.
func AddISASuffix(name string) string { return name + map[int]string{8: "AVX2", 16: "AVX512"}[width] }

// NewVec returns an uninitialised register.
func NewVec() Vec {
	if width == 16 {
		return build.ZMM()
	}
	return build.YMM()
}

// BeginFile emits the build constraint of a generated file.
func BeginFile() { build.ConstraintExpr("!purego") }

// BeginKernel starts a function whose arguments do not escape.
func BeginKernel(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// EndKernel emits the epilogue of a kernel without a result.
func EndKernel() {
	build.VZEROUPPER()
	build.RET()
}

// LoadBase loads the base pointer of the slice parameter name, and returns the operand for element 0.
func LoadBase(name string) operand.Mem {
	return operand.Mem{Base: build.Load(build.Param(name).Base(), build.GP64())}
}

// LoadLength loads the length of the slice parameter name.
func LoadLength(name string) reg.Register { return build.Load(build.Param(name).Len(), build.GP64()) }

// LoadInt loads the int parameter name.
func LoadInt(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// BroadcastParam returns a register with the 32-bit parameter name in every lane.
func BroadcastParam(name string) Vec {
	parameter, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return BroadcastScalar(parameter.Addr)
}

// BroadcastScalar returns a register with the low 32 bits of src in every lane.
func BroadcastScalar(src operand.Op) Vec {
	v := NewVec()
	build.VBROADCASTSS(src, v)
	return v
}

// NewZeroVec returns a zeroed register.
func NewZeroVec() Vec {
	v := NewVec()
	build.VXORPS(v, v, v)
	return v
}

// CopyVec returns a new register that holds src.
func CopyVec(src operand.Op) Vec {
	v := NewVec()
	build.VMOVUPS(src, v)
	return v
}

// ApplyOp returns "a op b" in a new register, for an op such as VSUBPS. Only b may be a memory operand.
func ApplyOp(op func(...operand.Op), a, b operand.Op) Vec {
	v := NewVec()
	op(b, a, v)
	return v
}

var tables = map[string]operand.Mem{}

// DefineTable returns the read-only symbol name, which holds words. It defines the symbol on first use.
func DefineTable(name string, words ...uint32) operand.Mem {
	if _, defined := tables[name]; !defined {
		tables[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
		for i, word := range words {
			build.DATA(4*i, operand.U32(word))
		}
	}
	return tables[name]
}

// DefineBits returns a read-only vector with the bit pattern w in every lane.
func DefineBits(w uint32) operand.Mem {
	return DefineTable(AddISASuffix(fmt.Sprintf("x%08x", w)), slices.Repeat([]uint32{w}, width)...)
}

// DefineFloat returns a read-only vector with x in every lane.
func DefineFloat(x float32) operand.Mem { return DefineBits(math.Float32bits(x)) }

// DefineIota returns a read-only vector of the integers 0 to 7.
func DefineIota() operand.Mem { return DefineTable("iota", 0, 1, 2, 3, 4, 5, 6, 7) }

// NewLaneMask returns a mask of the lanes with index below n. With AVX2, n may be any int32; with
// AVX-512, it must be in [0, 255].
func NewLaneMask(n reg.Register) reg.Register {
	if width == 16 {
		bits := build.GP64()
		mask := build.K()
		build.MOVQ(operand.U32(1<<16-1), bits)
		build.BZHIQ(n, bits, bits)
		build.KMOVW(bits.As32(), mask)
		return mask
	}
	mask := build.YMM()
	build.VMOVQ(n, mask.AsX())
	build.VPBROADCASTD(mask.AsX(), mask)
	build.VPCMPGTD(DefineIota(), mask, mask)
	return mask
}

var labelCount int

// NewLabel returns a unique label that starts with prefix.
func NewLabel(prefix string) operand.LabelRef {
	labelCount++
	return operand.LabelRef(fmt.Sprintf("%s%d", prefix, labelCount))
}

// EmitLabel defines label at the current position.
func EmitLabel(label operand.LabelRef) { build.Label(string(label)) }

// Lanes selects the elements that a loop body processes: a full vector, or the masked remainder.
type Lanes struct {
	// UnrollIndex is the index of this copy of the unrolled body. It selects the copy's accumulator.
	UnrollIndex int
	mask        reg.Register
}

// Load reads the active lanes from src, and zeroes the others.
func (l Lanes) Load(src operand.Mem) Vec {
	if l.mask == nil {
		return CopyVec(src.Offset(4 * width * l.UnrollIndex))
	}
	v := NewVec()
	if width == 16 {
		build.VMOVUPS_Z(src, l.mask, v)
	} else {
		build.VMASKMOVPS(src, l.mask, v)
	}
	return v
}

// Store writes the active lanes of v to dst.
func (l Lanes) Store(v Vec, dst operand.Mem) {
	switch {
	case l.mask == nil:
		build.VMOVUPS(v, dst.Offset(4*width*l.UnrollIndex))
	case width == 16:
		build.VMOVUPS(v, l.mask, dst)
	default:
		build.VMASKMOVPS(v, l.mask, dst)
	}
}

// Pad sets the inactive lanes of v to x, the identity element of a reduction.
func (l Lanes) Pad(v Vec, x float32) {
	if l.mask != nil {
		build.VBLENDVPS(l.mask, v, CopyVec(DefineFloat(x)), v)
	}
}

// EmitVectorLoop emits a loop that runs body over n elements and advances pointers. It clobbers n.
func EmitVectorLoop(n reg.Register, unroll int, pointers []operand.Mem, body func(Lanes)) {
	for copyCount := unroll; ; copyCount = 1 {
		loop := NewLabel("loop")
		done := NewLabel("done")
		EmitLabel(loop)
		build.CMPQ(n, operand.U32(width*copyCount))
		build.JL(done)
		for unrollIndex := range copyCount {
			body(Lanes{UnrollIndex: unrollIndex})
		}
		for _, pointer := range pointers {
			build.ADDQ(operand.U32(4*width*copyCount), pointer.Base)
		}
		build.SUBQ(operand.U32(width*copyCount), n)
		build.JMP(loop)
		EmitLabel(done)
		if copyCount == 1 {
			break
		}
	}
	end := NewLabel("end")
	build.TESTQ(n, n)
	build.JZ(end)
	body(Lanes{mask: NewLaneMask(n)})
	EmitLabel(end)
}

// ReduceLanes combines every lane of accumulators with op, such as VADDPS, and returns a register with
// the result in lane 0.
func ReduceLanes(op func(...operand.Op), accumulators ...Vec) reg.Register {
	for _, accumulator := range accumulators[1:] {
		op(accumulator, accumulators[0], accumulators[0])
	}
	low := accumulators[0].AsX()
	high := build.XMM()
	build.VEXTRACTF128(operand.U8(1), accumulators[0], high)
	op(high, low, low)
	build.VMOVHLPS(low, low, high)
	op(high, low, low)
	build.VMOVSHDUP(low, high)
	op(high, low, low)
	return low
}

// EndKernelWithResult emits the epilogue of a kernel that returns lane 0 of x.
func EndKernelWithResult(x reg.Register) {
	build.VZEROUPPER()
	build.Store(x, build.ReturnIndex(0))
	build.RET()
}
