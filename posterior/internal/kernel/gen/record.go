package main

import (
	"fmt"
	"reflect"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// record is a struct at an address.
type record struct {
	at     reg.Register
	layout reflect.Type
}

func recordAt[T any](at reg.Register) record { return record{at, reflect.TypeFor[T]()} }

// element is the record at a 32-bit index, held in memory, of an array of T.
func element[T any](array reg.Register, index operand.Op) record {
	r := recordAt[T](build.GP64())
	build.MOVLQSX(index, r.at)
	build.IMUL3Q(operand.U32(r.layout.Size()), r.at, r.at)
	build.ADDQ(array, r.at)
	return r
}

// field is a scalar, or the current lanes of a vector.
func (r record) field(name string) operand.Mem {
	f, found := r.layout.FieldByName(name)
	if !found {
		panic("no field " + name)
	}
	if f.Type.Kind() == reflect.Array {
		return lanesAt(r.at).Offset(int(f.Offset))
	}
	return operand.Mem{Base: r.at, Disp: int(f.Offset)}
}

// each is a scalar field in every lane.
func (r record) each(name string) vec {
	v := target.register()
	build.VBROADCASTSS(r.field(name), v)
	return v
}

var labels int

func newLabel() string {
	labels++
	return fmt.Sprintf("l%d", labels)
}

// loop emits body for r and each record after it, until end.
func loop(r record, end reg.Register, body func()) {
	top, done := newLabel(), newLabel()
	build.CMPQ(r.at, end)
	build.JAE(operand.LabelRef(done))
	build.Label(top)
	body()
	build.ADDQ(operand.U32(r.layout.Size()), r.at)
	build.CMPQ(r.at, end)
	build.JB(operand.LabelRef(top))
	build.Label(done)
}

// array loads the address of a slice argument.
func array(name string) reg.Register { return build.Load(build.Param(name).Base(), build.GP64()) }

// arrayEnd is the address after the last element of a slice argument.
func arrayEnd[T any](name string) reg.Register {
	length := build.GP32()
	build.MOVL(build.Load(build.Param(name).Len(), build.GP64()).(reg.GPVirtual).As32(), length)
	return element[T](array(name), length).at
}
