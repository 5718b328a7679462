package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// mask is a truth for each lane: a mask register in AVX-512, and in AVX2 a
// vector whose lanes have every bit set or none.
type mask struct{ op operand.Op }

func comparison(predicate uint8) func(x, y vec) mask {
	return func(x, y vec) mask {
		m := mask{target.register()}
		if target == avx512 {
			m.op = build.K()
		}
		build.VCMPPS(operand.U8(predicate), y, inRegister(x), m.op)
		return m
	}
}

func logic(masks func(x, y, result operand.Op), vectors func(x, y vec) vec) func(x, y mask) mask {
	return func(x, y mask) mask {
		if target == avx2 {
			return mask{vectors(x.op, y.op)}
		}
		m := mask{build.K()}
		masks(x.op, y.op, m.op)
		return m
	}
}

var (
	equal, unequal, below  = comparison(0x00), comparison(0x04), comparison(0x11)
	atMost, atLeast, above = comparison(0x12), comparison(0x1d), comparison(0x1e)
	both, either           = logic(build.KANDW, and), logic(build.KORW, or)
)

// negative is the sign of x. Only pick may use it, since in AVX2 it is x itself.
func negative(x vec) mask {
	if target == avx2 {
		return mask{x}
	}
	m := mask{build.K()}
	build.VPMOVD2M(x, m.op)
	return m
}

// pick is yes where the mask is set, and no elsewhere.
func pick(m mask, yes, no vec) vec {
	if target == avx512 {
		r := clone(no)
		build.VMOVUPS(yes, m.op, r)
		return r
	}
	r := target.register()
	build.VBLENDVPS(m.op, yes, inRegister(no), r)
	return r
}

// only is x where the mask is set, and zero elsewhere.
func only(m mask, x vec) vec {
	if target == avx2 {
		return and(m.op, x)
	}
	r := target.register()
	build.VMOVUPS_Z(x, m.op, r)
	return r
}

// where applies to a register, in place and in the lanes of the mask, an
// instruction for which zero changes nothing.
func where(m mask, instruction func(...operand.Op), x, register vec) {
	if target == avx512 {
		instruction(x, register, m.op, register)
	} else {
		instruction(only(m, x), register, register)
	}
}

// storeBits writes one bit for each current lane, at its place in the word at an address.
func storeBits(m mask, at reg.Register) {
	if target == avx512 {
		build.KMOVW(m.op, operand.Mem{Base: at})
		return
	}
	lanes := build.GP32()
	build.VMOVMSKPS(m.op, lanes)
	build.MOVB(lanes.As8(), operand.Mem{Base: at, Disp: part})
}

// minusOneWhere is where for the integer -1, which is what AVX2 holds in a mask.
func minusOneWhere(m mask, instruction func(...operand.Op), register vec) {
	if target == avx512 {
		where(m, instruction, bits(1<<32-1), register)
	} else {
		instruction(m.op, register, register)
	}
}
