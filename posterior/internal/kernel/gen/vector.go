package main

import (
	"fmt"
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
)

// vecSize is the bytes in a kernel.Vec.
const vecSize = 4 * kernel.Lanes

// instructionSet is one form of the assembly.
type instructionSet struct {
	name     string
	width    int // of a register, in bytes
	register func() reg.VecVirtual
}

var (
	avx2   = &instructionSet{"AVX2", 32, build.YMM}
	avx512 = &instructionSet{"AVX512", 64, build.ZMM}

	// The set being written, and which register's worth of each kernel.Vec.
	target *instructionSet
	part   int
)

// eachPart emits body as often as it takes to cover every lane.
func eachPart(body func()) {
	for part = 0; part < vecSize/target.width; part++ {
		body()
	}
}

// lanesAt is the current part of the kernel.Vec at an address.
func lanesAt(at reg.Register) operand.Mem { return operand.Mem{Base: at, Disp: part * target.width} }

// vec is the current lanes, in a register or in memory. The functions here each
// emit one instruction, and return its result in a new register.
type vec = operand.Op

func inRegister(x vec) vec {
	if operand.IsRegister(x) {
		return x
	}
	return clone(x)
}

func clone(x vec) vec {
	r := target.register()
	build.VMOVUPS(x, r)
	return r
}

func store(x vec, to operand.Mem) { build.VMOVUPS(inRegister(x), to) }

// keep holds x for a long time. AVX2 has too few registers, so it uses memory.
func keep(x vec) vec {
	if target == avx512 {
		return inRegister(x)
	}
	if operand.IsMem(x) {
		return x
	}
	slot := build.AllocLocal(target.width)
	store(x, slot)
	return slot
}

func binary(instruction func(...operand.Op)) func(x, y vec) vec {
	return func(x, y vec) vec {
		r := target.register()
		instruction(y, inRegister(x), r)
		return r
	}
}

func shift(instruction func(...operand.Op)) func(x vec, bits uint8) vec {
	return func(x vec, bits uint8) vec { return binary(instruction)(x, operand.U8(bits)) }
}

var (
	add, sub, mul, div     = binary(build.VADDPS), binary(build.VSUBPS), binary(build.VMULPS), binary(build.VDIVPS)
	least, most            = binary(build.VMINPS), binary(build.VMAXPS)
	and, or, xor           = binary(build.VANDPS), binary(build.VORPS), binary(build.VXORPS)
	addInt, subInt, mulInt = binary(build.VPADDD), binary(build.VPSUBD), binary(build.VPMULLD)

	left, right, rightSigned = shift(build.VPSLLD), shift(build.VPSRLD), shift(build.VPSRAD)
)

func toFloat(x vec) vec {
	r := target.register()
	build.VCVTDQ2PS(x, r)
	return r
}

func round(x vec) vec {
	r, toNearest := target.register(), operand.U8(8)
	if target == avx512 {
		build.VRNDSCALEPS(toNearest, x, r)
	} else {
		build.VROUNDPS(toNearest, x, r)
	}
	return r
}

var constants = map[uint32]operand.Mem{}

func bits(pattern uint32) vec {
	if _, made := constants[pattern]; !made {
		constants[pattern] = build.GLOBL(fmt.Sprintf("x%08x", pattern), build.RODATA|build.NOPTR)
		for at := 0; at < vecSize; at += 8 {
			build.DATA(at, operand.U64(uint64(pattern)<<32|uint64(pattern)))
		}
	}
	return constants[pattern]
}

func number(x float32) vec { return bits(math.Float32bits(x)) }
