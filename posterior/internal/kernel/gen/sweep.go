package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
)

type move struct {
	from, to stint
	step     vec

	hazard, ratio, exposure, sources, sourceAge vec // accumulators
	cost, pace                                  vec
}

// factor counts the lanes of the mask as sources, with the given sign.
func (m *move) factor(isSource, hazard, source, age vec, sign int) vec {
	if sign > 0 { // a set mask is the integer -1
		build.VPSUBD(isSource, m.sources, m.sources)
		build.VADDPS(and(isSource, age), m.sourceAge, m.sourceAge)
	} else {
		build.VPADDD(isSource, m.sources, m.sources)
		build.VSUBPS(and(isSource, age), m.sourceAge, m.sourceAge)
	}
	return pick(isSource, source, hazard)
}

func (e *emitter) sweep() {
	visit := recordAt[kernel.Visit](array("visits"))
	loop(visit, arrayEnd[kernel.Visit]("visits"), func() { e.update(visit) })
}

func (e *emitter) visited(visit record) (node, site record) {
	return element[kernel.Node](e.nodes, visit.field("Node")), element[kernel.Site](e.sites, visit.field("Node"))
}

func (e *emitter) update(visit record) {
	node, site := e.visited(visit)
	m := e.propose(visit, node)
	accept := e.weigh(site, node, m)
	born := toFloat(m.sources)
	accept = and(accept, and(atLeast(born, e.param("Fewer")), atMost(born, e.param("More"))))
	accept = and(accept, above(m.ratio, mul(exponential(m.cost), uniform(e.param("Seeds").Offset(32)))))
	born = and(accept, born)
	store(sub(e.param("Fewer"), born), e.param("Fewer"))
	store(sub(e.param("More"), born), e.param("More"))
	store(xor(unless(accept, bits(1<<31)), node.field("Heading")), node.field("Heading"))
	e.commit(site, node, m, func(x vec, to operand.Mem) { store(pick(accept, x, to), to) })
}

func (e *emitter) weigh(site, node record, m *move) (allowed vec) {
	zero := func() vec { return clone(number(0)) }
	m.hazard, m.ratio, m.exposure, m.sources, m.sourceAge = zero(), clone(number(1)), zero(), zero(), zero()
	e.weighNeighbours(site, m)
	m.cost = e.weighSelf(site, node, m)
	if e.phases {
		full := site.each("Pace")
		m.pace = add(sub(e.strength(full, m.to.age), e.strength(full, m.from.age)), e.param("Pace"))
		m.ratio = mul(m.ratio, div(m.pace, e.param("Pace")))
	}
	return and(e.allowed(site, m), and(above(m.ratio, number(1.0/kernel.RatioLimit)), below(m.ratio, number(kernel.RatioLimit))))
}

func (e *emitter) commit(site, node record, m *move, set func(x vec, to operand.Mem)) {
	set(m.to.age, node.field("Age"))
	set(m.hazard, node.field("Hazard"))
	if e.recovery {
		set(m.to.span, node.field("Span"))
	}
	if e.phases {
		set(m.pace, e.param("Pace"))
	}
	e.eachProposed(site, func(_, other record, proposed operand.Mem) { set(proposed, other.field("Hazard")) })
}

func (e *emitter) propose(visit, node record) *move {
	step := mul(visit.each("Step"), e.param("Step"))
	shift := mul(mul(step, uniform(e.param("Seeds"))), node.field("Heading"))
	m := &move{from: stintOf(node)}
	if e.recovery {
		m.to.span = spill(add(mul(shift, e.param("MoveSpan")), m.from.span))
		shift = mul(shift, e.param("MoveAge"))
	}
	m.to.age = add(m.from.age, shift)
	if e.partial {
		m.step, m.to.age = spill(step), most(m.to.age, number(0))
	}
	return m
}

// eachProposed is eachArc with the neighbour's slot in the scratch space.
func (e *emitter) eachProposed(site record, body func(arc, other record, proposed operand.Mem)) {
	slot := array("scratch")
	e.eachArc(site, func(arc, other record) {
		body(arc, other, operand.Mem{Base: slot})
		build.ADDQ(operand.U8(32), slot)
	})
}

func (e *emitter) allowed(site record, m *move) vec {
	infected := above(m.to.age, number(0))
	ok := atMost(m.to.age, e.param("Ceiling"))
	if e.partial {
		infected = or(infected, and(above(m.from.age, number(0)), above(site.each("Absent"), number(0))))
		ok = and(ok, atLeast(m.to.age, add(site.each("Reported"), e.param("Now"))))
	}
	if e.recovery {
		ok = and(ok, and(above(m.to.span, number(0)), or(equal(site.each("Recovered"), number(0)), above(m.to.age, m.to.span))))
	}
	return and(ok, infected)
}

func (e *emitter) weighNeighbours(site record, m *move) {
	e.eachProposed(site, func(arc, other record, proposed operand.Mem) {
		u := stintOf(other)
		exposed, brought := e.edge(arc, m.from, u)
		hazard := sub(other.field("Hazard"), and(above(m.from.age, u.age), brought))
		exposes, brings := e.edge(arc, m.to, u)
		build.VADDPS(sub(exposes, exposed), m.exposure, m.exposure)
		build.VADDPS(and(above(u.age, m.to.age), brings), m.hazard, m.hazard)
		hazard = add(hazard, and(above(m.to.age, u.age), brings))
		store(hazard, proposed)
		source, old := arc.each("Source"), clone(other.field("Hazard"))
		before := m.factor(equal(old, number(0)), old, source, u.age, -1)
		build.VMULPS(div(m.factor(equal(hazard, number(0)), hazard, source, u.age, 1), before), m.ratio, m.ratio)
	})
}

func (e *emitter) weighSelf(site, node record, m *move) (cost vec) {
	var absent vec
	border := site.each("Border")
	if e.partial {
		missed := sub(number(1), mul(site.each("Watched"), e.param("Reporting")))
		absent = div(site.each("Absent"), mul(mul(missed, e.param("Rate")), sub(m.step, add(m.from.age, m.to.age))))
		border = sub(border, mul(site.each("Quiet"), sub(number(1), e.param("Reporting"))))
	}
	cost = mul(add(m.exposure, mul(border, sub(e.borderExposure(m.to), e.borderExposure(m.from)))), e.param("Rate"))
	own := func(hazard, age vec, sign int) vec {
		if !e.partial {
			return m.factor(equal(hazard, number(0)), hazard, site.each("Source"), age, sign)
		}
		infected := above(age, number(0))
		return pick(infected, m.factor(and(infected, equal(hazard, number(0))), hazard, site.each("Source"), age, sign), absent)
	}
	before := own(node.field("Hazard"), m.from.age, -1)
	m.ratio = mul(m.ratio, div(own(m.hazard, m.to.age, 1), before))

	if e.partial {
		aged := sub(m.to.age, m.from.age)
		cost = add(cost, mul(mul(site.each("Timed"), e.param("Prompt")), aged))
		if e.recovery {
			cost = add(cost, mul(add(mul(site.each("Ill"), aged), mul(site.each("Ends"), sub(m.to.span, m.from.span))), e.param("Recovery")))
		}
	}
	return sub(cost, add(mul(m.sourceAge, e.param("Pull")), mul(toFloat(m.sources), e.param("Birth"))))
}
