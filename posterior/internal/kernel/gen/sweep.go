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
func (m *move) factor(isSource mask, hazard, source, age vec, sign int) vec {
	count, sum := build.VPSUBD, build.VADDPS
	if sign < 0 {
		count, sum = build.VPADDD, build.VSUBPS
	}
	minusOneWhere(isSource, count, m.sources)
	where(isSource, sum, age, m.sourceAge)
	return pick(isSource, source, hazard)
}

func (e *emitter) sweep() {
	visit := recordAt[kernel.Visit](array("visits"))
	loop(visit, arrayEnd[kernel.Visit]("visits"), func() {
		node, site := element[kernel.Node](e.nodes, visit.field("Node")), element[kernel.Site](e.sites, visit.field("Node"))
		eachPart(func() { e.update(visit, node, site) })
	})
}

func (e *emitter) update(visit, node, site record) {
	m := e.propose(visit, node)
	accept := e.weigh(site, node, m)
	born, fewer, more := toFloat(m.sources), e.params.field("Fewer"), e.params.field("More")
	accept = both(accept, both(atLeast(born, fewer), atMost(born, more)))
	accept = both(accept, above(m.ratio, mul(exponential(m.cost), e.uniform(1))))
	born = only(accept, born)
	store(sub(fewer, born), fewer)
	store(sub(more, born), more)
	heading := xor(node.field("Heading"), bits(1<<31))
	where(accept, build.VXORPS, bits(1<<31), heading)
	store(heading, node.field("Heading"))
	e.commit(site, node, m, func(x vec, to operand.Mem) { store(pick(accept, x, to), to) })
}

func (e *emitter) weigh(site, node record, m *move) (allowed mask) {
	zero := func() vec { return clone(e.param("zero")) }
	m.hazard, m.ratio, m.exposure, m.sources, m.sourceAge = zero(), clone(number(1)), zero(), zero(), zero()
	e.weighNeighbours(site, m)
	m.cost = e.weighSelf(site, node, m)
	if e.phases {
		full := site.each("Pace")
		m.pace = add(sub(e.strength(full, m.to.age), e.strength(full, m.from.age)), e.param("Pace"))
		m.ratio = mul(m.ratio, div(m.pace, e.param("Pace")))
	}
	return both(e.allowed(site, m), both(above(m.ratio, number(1.0/kernel.RatioLimit)), below(m.ratio, number(kernel.RatioLimit))))
}

func (e *emitter) commit(site, node record, m *move, set func(x vec, to operand.Mem)) {
	set(m.to.age, node.field("Age"))
	set(m.hazard, node.field("Hazard"))
	if e.recovery {
		set(m.to.span, node.field("Span"))
	}
	if e.phases {
		set(m.pace, e.params.field("Pace"))
	}
	e.eachProposed(site, func(_, other record, proposed operand.Mem) { set(proposed, other.field("Hazard")) })
}

func (e *emitter) propose(visit, node record) *move {
	step := mul(visit.each("Step"), e.param("Step"))
	shift := mul(mul(step, e.uniform(0)), node.field("Heading"))
	m := &move{from: stintOf(node)}
	if e.recovery {
		m.to.span = keep(add(mul(shift, e.param("MoveSpan")), m.from.span))
		shift = mul(shift, e.param("MoveAge"))
	}
	m.to.age = add(m.from.age, shift)
	if e.partial {
		m.step, m.to.age = keep(step), most(m.to.age, e.param("zero"))
	}
	return m
}

// eachProposed is eachArc with the neighbour's slot in the scratch space.
func (e *emitter) eachProposed(site record, body func(arc, other record, proposed operand.Mem)) {
	slot := array("scratch")
	e.eachArc(site, func(arc, other record) {
		body(arc, other, lanesAt(slot))
		build.ADDQ(operand.U8(vecSize), slot)
	})
}

func (e *emitter) allowed(site record, m *move) mask {
	infected := e.positive(m.to.age)
	ok := atMost(m.to.age, e.param("Ceiling"))
	if e.partial {
		infected = either(infected, both(e.positive(m.from.age), e.positive(site.each("Absent"))))
		ok = both(ok, atLeast(m.to.age, add(site.each("Reported"), e.param("Now"))))
	}
	if e.recovery {
		ok = both(ok, both(e.positive(m.to.span), either(e.isZero(site.each("Recovered")), above(m.to.age, m.to.span))))
	}
	return both(ok, infected)
}

func (e *emitter) weighNeighbours(site record, m *move) {
	e.eachProposed(site, func(arc, other record, proposed operand.Mem) {
		u, hazard := stintOf(other), clone(other.field("Hazard"))
		exposed, brought := e.edge(arc, m.from, u)
		where(above(m.from.age, u.age), build.VSUBPS, brought, hazard)
		exposes, brings := e.edge(arc, m.to, u)
		build.VADDPS(sub(exposes, exposed), m.exposure, m.exposure)
		where(above(u.age, m.to.age), build.VADDPS, brings, m.hazard)
		where(above(m.to.age, u.age), build.VADDPS, brings, hazard)
		store(hazard, proposed)
		source, old := arc.each("Source"), clone(other.field("Hazard"))
		before := m.factor(e.isZero(old), old, source, u.age, -1)
		build.VMULPS(div(m.factor(e.isZero(hazard), hazard, source, u.age, 1), before), m.ratio, m.ratio)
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
			return m.factor(e.isZero(hazard), hazard, site.each("Source"), age, sign)
		}
		infected := e.positive(age)
		return pick(infected, m.factor(both(infected, e.isZero(hazard)), hazard, site.each("Source"), age, sign), absent)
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
