package kernel

import "math"

// Products are wrapped in float32 throughout, which stops the compiler fusing
// them with a sum, so that every processor rounds alike.

// RatioLimit bounds the ratio of hazards in a move, and its inverse. Refusing
// both extremes keeps detailed balance where a hub's product would overflow.
const RatioLimit = 1 << 90

// stint is a node's infectious period in one chain.
type stint struct{ age, span float32 }

// exposure is how much of a unit rate an edge has borne after this long.
func (p *Params) exposure(l int, time float32) float32 {
	return float32(p.Late[l]*time) + float32(min(time, p.Wake[l])*(p.Early[l]-1)) + float32(min(time, p.Fade[l])*(1-p.Late[l]))
}

// strength is the part of a full hazard that a node of this age brings.
func (p *Params) strength(l int, full, age float32) float32 {
	share := p.Early[l]
	if age > p.Fade[l] {
		share = p.Late[l]
	} else if age > p.Wake[l] {
		share = 1
	}
	return float32(float32(full*share)+Whole) - Whole
}

// edge returns the exposure of the arc from v to u, and the hazards that it
// brings to v and to u.
func (p *Params) edge(l int, arc *Arc, v, u stint) (exposure, in, out float32) {
	if u.age > v.age {
		gap := u.age - v.age
		if v.age > 0 && gap < u.span {
			in = p.strength(l, arc.In, gap)
		}
		return float32(arc.RateIn * p.exposure(l, min(gap, u.span))), in, 0
	}
	gap := v.age - u.age
	if gap > 0 && u.age > 0 && gap < v.span {
		out = p.strength(l, arc.Out, gap)
	}
	return float32(arc.RateOut * p.exposure(l, min(gap, v.span))), 0, out
}

// move is one proposed update, and the change in each part of the density.
type move struct {
	from, to stint
	step     float32

	hazard    float32 // the node's own, afterwards
	ratio     float32 // of the factors
	cost      float32 // the rise in all that is exponential
	pace      float32 // afterwards
	exposure  float32
	sources   int32
	sourceAge float32
}

// factor returns what a node adds to the product of hazards, and counts it
// with the given sign if it is a source.
func (m *move) factor(hazard, source, age float32, sign int32) float32 {
	if hazard != 0 {
		return hazard
	}
	m.sources += sign
	m.sourceAge += float32(float32(sign) * age)
	return source
}

func (f *Field) sweep(visits []Visit) {
	for _, visit := range visits {
		for l := range Lanes {
			f.update(l, visit)
		}
	}
}

func (f *Field) update(l int, visit Visit) {
	node := &f.Nodes[visit.Node]
	m := move{from: stint{node.Age[l], node.Span[l]}, step: visit.Step * f.Step[l]}
	shift := float32(m.step*f.uniform(0, l)) * node.Heading[l]
	m.to = stint{max(m.from.age+float32(shift*f.MoveAge[l]), 0), m.from.span + float32(shift*f.MoveSpan[l])}
	luck := f.uniform(1, l)
	allowed, born := f.weigh(l, visit.Node, &m), float32(m.sources)
	if allowed && born >= f.Fewer[l] && born <= f.More[l] && m.ratio > luck*exponential(m.cost) {
		f.commit(l, visit.Node, &m)
		f.Fewer[l], f.More[l] = f.Fewer[l]-born, f.More[l]-born
	} else {
		node.Heading[l] = -node.Heading[l]
	}
}

// weigh works out what a move changes, and reports whether it may be made.
func (f *Field) weigh(l int, v int32, m *move) bool {
	site := &f.Sites[v]
	m.ratio = 1
	f.weighNeighbours(l, f.Arcs[site.First:site.End], m)
	f.weighSelf(l, site, f.Nodes[v].Hazard[l], m)
	m.pace = f.Pace[l] + (f.strength(l, site.Pace, m.to.age) - f.strength(l, site.Pace, m.from.age))
	m.ratio *= m.pace / f.Pace[l]
	return f.allowed(l, site, m) && m.ratio > 1.0/RatioLimit && m.ratio < RatioLimit
}

func (f *Field) commit(l int, v int32, m *move) {
	node, site := &f.Nodes[v], &f.Sites[v]
	node.Age[l], node.Span[l], node.Hazard[l], f.Pace[l] = m.to.age, m.to.span, m.hazard, m.pace
	for i, arc := range f.Arcs[site.First:site.End] {
		f.Nodes[arc.Node].Hazard[l] = f.scratch[i][l]
	}
}

// allowed reports whether the evidence permits the move.
func (f *Field) allowed(l int, site *Site, m *move) bool {
	return (m.to.age > 0 || m.from.age > 0 && site.Absent > 0) &&
		m.to.age <= f.Ceiling[l] && m.to.age >= site.Reported+f.Now[l] &&
		m.to.span > 0 && (site.Recovered == 0 || m.to.span < m.to.age)
}

func (f *Field) weighNeighbours(l int, arcs []Arc, m *move) {
	for i := range arcs {
		arc := &arcs[i]
		other := &f.Nodes[arc.Node]
		u := stint{other.Age[l], other.Span[l]}
		exposed, _, brought := f.edge(l, arc, m.from, u)
		exposes, in, brings := f.edge(l, arc, m.to, u)
		m.exposure += exposes - exposed
		m.hazard += in
		hazard := other.Hazard[l] - brought + brings
		f.scratch[i][l] = hazard
		before := m.factor(other.Hazard[l], arc.Source, u.age, -1)
		m.ratio *= m.factor(hazard, arc.Source, u.age, 1) / before
	}
}

// weighSelf adds the node's own factor to the move, and finds its cost.
func (f *Field) weighSelf(l int, site *Site, hazard float32, m *move) {
	// A step from age zero lands anywhere up to its length, but a step back
	// from y gets there only with the chance (step − y)/step.
	missed := 1 - float32(site.Watched*f.Reporting[l])
	absent := site.Absent / float32(float32(f.Rate[l]*missed)*(m.step-(m.from.age+m.to.age)))
	before, after := absent, absent
	if m.from.age > 0 {
		before = m.factor(hazard, site.Source, m.from.age, -1)
	}
	if m.to.age > 0 {
		after = m.factor(m.hazard, site.Source, m.to.age, 1)
	}
	m.ratio *= after / before

	border := site.Border - float32(site.Quiet*(1-f.Reporting[l]))
	exposed := f.exposure(l, min(m.to.age, m.to.span)) - f.exposure(l, min(m.from.age, m.from.span))
	cost := float32(f.Rate[l] * (m.exposure + float32(border*exposed)))
	aged := m.to.age - m.from.age
	cost += float32(float32(site.Timed*f.Prompt[l]) * aged)
	cost += float32(f.Recovery[l] * (float32(site.Ill*aged) + float32(site.Ends*(m.to.span-m.from.span))))
	m.cost = cost - (float32(f.Pull[l]*m.sourceAge) + float32(f.Birth[l]*float32(m.sources)))
}

func (f *Field) measure(first, end int, t *Totals) {
	for v := first; v < end; v++ {
		node, site := &f.Nodes[v], &f.Sites[v]
		for l := range Lanes {
			own := stint{node.Age[l], node.Span[l]}
			bordering := f.exposure(l, min(own.age, own.span))
			exposure, hazard := float32(site.Border*(bordering+bordering)), float32(0)
			for i := site.First; i < site.End; i++ {
				other := &f.Nodes[f.Arcs[i].Node]
				exposed, in, _ := f.edge(l, &f.Arcs[i], own, stint{other.Age[l], other.Span[l]})
				exposure, hazard = exposure+exposed, hazard+in
			}
			node.Hazard[l] = hazard
			t.Exposure[l] += exposure
			t.Quiet[l] += float32(site.Quiet * bordering)
			t.Pace[l] += f.strength(l, site.Pace, own.age)
			if own.age == 0 {
				continue
			}
			if hazard == 0 {
				t.Sources[l]++
			} else {
				t.LogHazard[l] += logarithm(hazard)
			}
			t.Infected[l]++
			t.Missed[l] += site.Watched
			t.Ended[l] += site.Ends
			t.Illness[l] += float32(site.Ill*own.age) + float32(site.Ends*own.span)
		}
	}
}

func mark(nodes []Node, marks []uint16) {
	for v := range nodes {
		marks[v] = 0
		for l, age := range nodes[v].Age {
			if age > 0 && nodes[v].Hazard[l] == 0 {
				marks[v] |= 1 << l
			}
		}
	}
}

// Multipliers step the two congruential generators of a chain, which are to be
// seeded afresh for each sweep. Both are 5 modulo 8, for a period of 2³⁰.
var Multipliers = [2]uint32{0x93d765dd, 0x2c9277b5}

// uniform returns a number from 0 to 1.
func (p *Params) uniform(stream, l int) float32 {
	p.Seeds[stream][l] *= Multipliers[stream]
	return float32(int32(p.Seeds[stream][l]>>1)) * (1.0 / (1 << 31))
}

// Whole is the number whose addition rounds away the fraction of a smaller one.
const Whole = 3 << 22

// Powers holds the polynomial that is nearest to 2^x for x within ½ of zero.
var Powers = [4]float32{0.99992807, 0.69326099, 0.24261112, 0.05517167}

// exponential is e^x to a relative 1e-4, held between 2^-120 and 2^120.
func exponential(x float32) float32 {
	x = min(max(float32(x*math.Log2E), -120), 120)
	shifted := x + Whole
	x -= shifted - Whole
	low, high := float32(x*Powers[1])+Powers[0], float32(x*Powers[3])+Powers[2]
	return math.Float32frombits(math.Float32bits(low+float32(high*float32(x*x))) + math.Float32bits(shifted)<<23)
}

// RootHalf is the bit pattern of √½, where logarithm splits its argument.
const RootHalf = 0x3f3504f3

// logarithm is the natural logarithm of a positive normal number, to about 1e-6.
func logarithm(x float32) float32 {
	exponent := int32(math.Float32bits(x)-RootHalf) >> 23
	mantissa := math.Float32frombits(math.Float32bits(x) - uint32(exponent<<23))
	t := (mantissa - 1) / (mantissa + 1)
	square := float32(t * t)
	series := float32(float32(float32(square*(2.0/5))+2.0/3)*square) + 2
	return float32(series*t) + float32(float32(exponent)*math.Ln2)
}
