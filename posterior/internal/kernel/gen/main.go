// Gen writes the AVX2 and AVX-512 forms of package kernel. Each function follows
// the one of the same name in portable.go, and rounds in the same order.
package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
)

func main() {
	build.ConstraintExpr("!purego")
	for _, target = range []*instructionSet{avx2, avx512} {
		build.TEXT("sweep"+target.name, 0, "func(variant int, p *byte, nodes, sites, arcs, scratch, visits []byte)")
		variants((*emitter).sweep)
		build.TEXT("measure"+target.name, 0, "func(variant int, p *byte, nodes, sites, arcs []byte, first int, t *byte)")
		variants((*emitter).measure)
		build.TEXT("mark"+target.name, build.NOSPLIT, "func(nodes, marks []byte)")
		mark()
	}
	build.Generate()
}

// emitter writes one variant.
type emitter struct {
	phases, weights, partial, recovery bool

	params             record
	nodes, sites, arcs reg.Register
	kept               []map[string]vec // for each part, the values that every arc needs
}

// variants emits the body once for each set of features, behind a jump.
func variants(body func(*emitter)) {
	for i, features := range kernel.Variants {
		next := newLabel()
		build.CMPQ(build.Load(build.Param("variant"), build.GP64()), operand.U8(i))
		build.JNE(operand.LabelRef(next))
		e := &emitter{
			phases: features&kernel.Phases != 0, weights: features&kernel.Weights != 0,
			partial: features&kernel.Partial != 0, recovery: features&kernel.Recovery != 0,
			params: recordAt[kernel.Params](build.Load(build.Param("p"), build.GP64())),
			nodes:  array("nodes"), sites: array("sites"), arcs: array("arcs"),
		}
		eachPart(e.keepParams)
		body(e)
		build.Label(next)
	}
	build.VZEROUPPER()
	build.RET()
}

func (e *emitter) keepParams() {
	field := e.params.field
	kept := map[string]vec{"zero": keep(number(0)), "Unit": keep(field("Unit"))}
	if e.kept = append(e.kept, kept); !e.phases {
		return
	}
	for _, name := range []string{"Late", "Wake", "Fade"} {
		kept[name] = keep(field(name))
	}
	kept["held"], kept["spent"] = keep(sub(field("Early"), number(1))), keep(sub(number(1), field("Late")))
	kept["earlyUnit"], kept["lateUnit"] = keep(round(mul(field("Unit"), field("Early")))), keep(round(mul(field("Unit"), field("Late"))))
}

// param is a field of kernel.Params, or a value that keepParams works out.
func (e *emitter) param(name string) vec {
	if x, kept := e.kept[part][name]; kept {
		return x
	}
	return e.params.field(name)
}

func (e *emitter) positive(x vec) mask { return above(x, e.param("zero")) }
func (e *emitter) isZero(x vec) mask   { return equal(x, e.param("zero")) }

// eachArc emits a loop over a site's arcs.
func (e *emitter) eachArc(site record, body func(arc, other record)) {
	arc := element[kernel.Arc](e.arcs, site.field("First"))
	loop(arc, element[kernel.Arc](e.arcs, site.field("End")).at, func() {
		body(arc, element[kernel.Node](e.nodes, arc.field("Node")))
	})
}

type stint struct{ age, span vec }

func stintOf(node record) stint { return stint{clone(node.field("Age")), node.field("Span")} }

func (e *emitter) exposure(time vec) vec {
	if !e.phases {
		return time
	}
	return add(add(mul(time, e.param("Late")), mul(least(time, e.param("Wake")), e.param("held"))), mul(least(time, e.param("Fade")), e.param("spent")))
}

// borderExposure is the exposure of an edge to a node that stays healthy.
func (e *emitter) borderExposure(s stint) vec {
	if e.recovery {
		return e.exposure(least(s.age, s.span))
	}
	return e.exposure(s.age)
}

// byPhase picks the value for the phase of this age.
func (e *emitter) byPhase(age, early, whole, late vec) vec {
	return pick(above(age, e.param("Fade")), late, pick(above(age, e.param("Wake")), whole, early))
}

func (e *emitter) strength(full, age vec) vec {
	return round(mul(e.byPhase(age, e.param("Early"), number(1), e.param("Late")), full))
}

// edge returns the exposure, and the hazard that the older end brings the younger.
func (e *emitter) edge(arc record, v, u stint) (exposure, hazard vec) {
	older := sub(v.age, u.age)
	gap := and(older, bits(math.MaxInt32))
	var inward mask
	if e.weights {
		inward = negative(older)
	}
	switch {
	case e.weights:
		hazard = e.strength(pick(inward, arc.each("In"), arc.each("Out")), gap)
	case e.phases:
		hazard = e.byPhase(gap, e.param("earlyUnit"), e.param("Unit"), e.param("lateUnit"))
	default:
		hazard = e.param("Unit")
	}
	if e.partial {
		hazard = only(e.positive(least(v.age, u.age)), hazard)
	}
	if e.recovery {
		span := pick(inward, u.span, v.span)
		hazard = only(below(gap, span), hazard)
		gap = least(gap, span)
	}
	exposure = e.exposure(gap)
	if e.weights {
		exposure = mul(exposure, pick(inward, arc.each("RateIn"), arc.each("RateOut")))
	}
	return exposure, hazard
}

func (e *emitter) measure() {
	totals := recordAt[kernel.Totals](build.Load(build.Param("t"), build.GP64()))
	first := build.Load(build.Param("first"), build.GP64()).(reg.GPVirtual).As32()
	node, site := element[kernel.Node](e.nodes, first), element[kernel.Site](e.sites, first)
	loop(site, arrayEnd[kernel.Site]("sites"), func() {
		eachPart(func() { e.measureNode(node, site, totals) })
		build.ADDQ(operand.U32(node.layout.Size()), node.at)
	})
}

func (e *emitter) measureNode(node, site, totals record) {
	total := func(name string, x vec) { store(add(x, totals.field(name)), totals.field(name)) }
	own := stintOf(node)
	bordering := e.borderExposure(own)
	exposure, hazard := mul(site.each("Border"), add(bordering, bordering)), clone(e.param("zero"))
	e.eachArc(site, func(arc, other record) {
		u := stintOf(other)
		exposed, brought := e.edge(arc, own, u)
		build.VADDPS(exposed, exposure, exposure)
		where(above(u.age, own.age), build.VADDPS, brought, hazard)
	})
	store(hazard, node.field("Hazard"))
	total("Exposure", exposure)
	total("Quiet", mul(site.each("Quiet"), bordering))
	total("Pace", e.strength(site.each("Pace"), own.age))
	infected := e.positive(own.age)
	total("Sources", only(both(infected, e.isZero(hazard)), number(1)))
	total("LogHazard", only(unequal(hazard, e.param("zero")), logarithm(hazard)))
	total("Infected", only(infected, number(1)))
	total("Missed", only(infected, site.each("Watched")))
	if e.recovery {
		total("Ended", only(infected, site.each("Ends")))
		total("Illness", only(infected, add(mul(site.each("Ill"), own.age), mul(site.each("Ends"), own.span))))
	}
}

func mark() {
	node, marks, zero := recordAt[kernel.Node](array("nodes")), array("marks"), clone(number(0))
	loop(node, arrayEnd[kernel.Node]("nodes"), func() {
		eachPart(func() { storeBits(both(below(zero, node.field("Age")), equal(zero, node.field("Hazard"))), marks) })
		build.ADDQ(operand.U8(kernel.Lanes/8), marks)
	})
	build.VZEROUPPER()
	build.RET()
}

func (e *emitter) uniform(stream int) vec {
	state := e.params.field("Seeds").Offset(stream * vecSize)
	x := mulInt(state, bits(kernel.Multipliers[stream]))
	store(x, state)
	return mul(toFloat(right(x, 1)), number(1.0/(1<<31)))
}

func exponential(x vec) vec {
	x = least(most(mul(x, number(math.Log2E)), number(-120)), number(120))
	shifted := add(x, number(kernel.Whole))
	x = sub(x, round(x))
	line := func(i int) vec { return add(mul(x, number(kernel.Powers[i+1])), number(kernel.Powers[i])) }
	return addInt(add(line(0), mul(line(2), mul(x, x))), left(shifted, 23))
}

func logarithm(x vec) vec {
	exponent := rightSigned(subInt(x, bits(kernel.RootHalf)), 23)
	mantissa := subInt(x, left(exponent, 23))
	t := div(sub(mantissa, number(1)), add(mantissa, number(1)))
	square := mul(t, t)
	series := add(mul(add(mul(square, number(2.0/5)), number(2.0/3)), square), number(2))
	return add(mul(series, t), mul(toFloat(exponent), number(math.Ln2)))
}
