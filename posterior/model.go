package posterior

import (
	"math"

	"github.com/wellspring-net/wellspring/belief"
	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/graph"
	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
	"github.com/wellspring-net/wellspring/spread"
)

// model is the problem as the kernel sees it. Sites number the nodes of the
// region, cases first. Chains share it, and only narrow changes it.
type model struct {
	setting
	*survey
	p     *estimate.Problem
	prior belief.Prior

	inner    *graph.Subgraph // on the region
	routes   *graph.Graph    // its edges that the senders allow
	starts   *graph.Graph    // the routes from which chains start
	sites    []kernel.Site
	arcs     []kernel.Arc
	features kernel.Features
	senderOf []int32   // the site that each was named as reached from, or -1
	units    []float64 // each site's hazard for a rate of 1
	weight   []float64 // each site's prior weight as a source
	favour   []float64 // what the chains multiply that by, and the tally divides by

	attention *attention // nil if it is ruled out
	like      []int32    // the site that counts for each
	touches   map[int32]float64
	outside   []outsiders // by site; nil where no unlisted node can be a source

	typicalRate float64 // of an edge; rates in the kernel are relative to it
	typicalAge  float64 // of a case, roughly, in mean delays of a typical edge
	leastEarly  float64 // the least of phases.early
	unit        float64 // the kernel's unit of time on the user's clock, if clocked
	horizon     float64 // the prior mean of the first source's age in mean delays; +Inf if flat
	paced       bool    // whether the snapshot is taken as the next case is about to come
	paceUnit    float64 // a unit rate in the kernel's units of pace, if so
	reports     []int32 // the sites that have a time
	listedCases int     // how many cases could have been missed, and were not

	origins [][]int32 // for each source that is needed, the sites where it could be
}

// wholeHazard is the most that a node's hazard may add up to, in whole units.
const wholeHazard = 1 << 22

func newModel(p *estimate.Problem, s setting, sv survey) (*model, error) {
	m := &model{setting: s, survey: &sv, p: p, prior: belief.NewPrior(p)}
	bridges := m.bridges()
	if m.infersReporting() && m.fewMissing && len(bridges) == 0 {
		m.reporting, m.judgedComplete, m.unlisted = 1, true, healthy
	}
	if m.inner = m.among; m.unknowns() {
		m.inner = m.g.Induce(m.region(bridges))
	}
	m.measureScales()
	m.chooseFeatures()
	if m.hidden() {
		m.touches = m.outsideTouches()
	}
	m.buildSites()
	m.buildArcs()
	m.weighSources()
	if err := m.findOrigins(len(m.cases) + len(bridges)); err != nil {
		return nil, err
	}
	m.chooseAgePrior()
	if m.model == spread.Auto && m.hedges() {
		m.attention = m.newAttention()
	}
	return m, nil
}

func (m *model) measureScales() {
	logRates, edges, outward := 0.0, 0, 0.0
	for _, v := range m.cases {
		weights := m.g.OutWeights(v)
		for e, u := range m.g.Out(v) {
			rate := rateOf(m.g, weights, e)
			if weights != nil {
				logRates, edges = logRates+math.Log(rate), edges+1
			}
			if !m.status(u).reached() {
				outward += rate
			}
		}
	}
	m.typicalRate = math.Exp(logRates / float64(max(edges, 1)))
	m.typicalAge = min(float64(len(m.cases))*m.typicalRate/outward, 1)
	// At this rate even a hub infects almost nobody in its latent period.
	m.leastEarly = math.Log(m.typicalAge / 20)
	switch {
	case m.rate > 0:
		m.unit = 1 / (m.rate * m.typicalRate)
	case m.elapsed > 0:
		m.unit = m.elapsed / (4 * m.typicalAge)
	case m.timed > 0 && m.latest-m.first+m.sinceLatest() > 0:
		m.unit = (m.latest - m.first + m.sinceLatest()) / (4 * m.typicalAge)
	case m.recovery > 0:
		m.unit = 1 / m.recovery
	default:
		m.unit = 1
	}
}

func (m *model) chooseFeatures() {
	if m.phased() {
		m.features |= kernel.Phases
	}
	if m.g.Directed() || m.g.WeightKind() != graph.Unweighted || m.senders {
		m.features |= kernel.Weights
	}
	if m.unknowns() || m.timed > 0 {
		m.features |= kernel.Partial
	}
	if m.recovers() {
		m.features |= kernel.Recovery
	}
}

// relative is the rate of edge e of a row, as the kernel has it.
func (m *model) relative(weights []float64, e int) float64 {
	return rateOf(m.g, weights, e) / m.typicalRate
}

func (m *model) buildSites() {
	m.sites, m.senderOf = make([]kernel.Site, m.inner.Len()), make([]int32, m.inner.Len())
	for i, v := range m.inner.Nodes {
		site, status := &m.sites[i], m.status(v)
		site.Reported, m.senderOf[i] = -kernel.Never, -1
		m.sumBorder(v, site, func(int32) float64 { return 1 })
		if status == unreported {
			site.Watched = 1
		} else if status == infected || status == recovered {
			m.listedCases++
		}
		switch {
		case !m.recovers():
		case status == infected:
			site.Ill = 1
		case status == recovered:
			site.Ends, site.Recovered = 1, 1
		default:
			site.Ends = 1
		}
	}
	for _, o := range m.p.Evidence.Observations {
		i := m.inner.Index.Of(o.Node)
		if o.State.Reached() && o.HasFrom {
			m.senderOf[i] = m.inner.Index.Of(o.From)
		}
		if o.State.Reached() && o.HasTime {
			m.sites[i].Reported, m.sites[i].Timed = float32((m.latest-o.Time)/m.unit), 1
			m.reports = append(m.reports, i)
		}
	}
}

// sumBorder sums the edges from v that leave the region. An unreported node
// out there may have been infected after all, if it passed nothing on.
func (m *model) sumBorder(v int32, site *kernel.Site, heed func(int32) float64) {
	var border, quiet, pace float64
	weights := m.g.OutWeights(v)
	for e, u := range m.g.Out(v) {
		rate, status := m.relative(weights, e)*heed(u), m.status(u)
		if !status.reached() {
			pace += rate
		}
		if status == unknown || m.inner.Index.Of(u) >= 0 {
			continue
		}
		if border += rate; status == unreported {
			quiet += rate * m.unnoticed(u, m.inner.Index.Of(v))
		}
	}
	site.Border, site.Quiet = float32(border), float32(min(quiet, border))
	if m.status(v).reached() {
		site.Pace = float32(pace)
	}
}

func (m *model) buildArcs() {
	m.chooseUnits()
	hazard := func(from, to int32, rate float64) float32 {
		if m.senderOf[to] >= 0 && m.senderOf[to] != from {
			return 0
		}
		return float32(max(math.Round(rate*m.units[to]), 1))
	}
	routes := graph.EdgeList{Nodes: len(m.sites), Directed: true}
	m.arcs = make([]kernel.Arc, 0, 2*m.inner.Edges())
	for v := range int32(len(m.sites)) {
		m.sites[v].First = int32(len(m.arcs))
		in, out := m.inner.In(v), m.inner.Out(v)
		for i, o := 0, 0; i < len(in) || o < len(out); {
			arc := kernel.Arc{Node: math.MaxInt32}
			if i < len(in) {
				arc.Node = in[i]
			}
			if o < len(out) && out[o] <= arc.Node {
				rate := m.relative(m.inner.OutWeights(v), o)
				arc = kernel.Arc{Node: out[o], Out: hazard(v, out[o], rate), RateOut: float32(rate)}
				o++
			}
			if i < len(in) && in[i] == arc.Node {
				rate := m.relative(m.inner.InWeights(v), i)
				arc.In, arc.RateIn = hazard(in[i], v, rate), float32(rate)
				i++
			}
			if m.arcs = append(m.arcs, arc); m.senders && arc.Out > 0 {
				routes.Add(v, arc.Node)
			}
		}
		m.sites[v].End = int32(len(m.arcs))
		if m.status(m.inner.Nodes[v]).latent() {
			m.sites[v].Absent = float32(m.units[v])
		}
	}
	if m.routes = m.inner.Graph; m.senders {
		m.routes = routes.Build()
	}
}

// chooseUnits makes each site's hazard as fine as exact sums allow. Without
// weights, the kernel wants one unit for all.
func (m *model) chooseUnits() {
	m.units = make([]float64, len(m.sites))
	coarsest := float64(wholeHazard)
	for v := range int32(len(m.sites)) {
		total := 0.0
		for e := range m.inner.In(v) {
			total += m.relative(m.inner.InWeights(v), e)
		}
		if m.units[v] = wholeHazard; total > 0 {
			m.units[v] /= total
		}
		coarsest = min(coarsest, m.units[v])
	}
	if m.features&kernel.Weights == 0 {
		for v := range m.units {
			m.units[v] = max(math.Floor(coarsest), 1)
		}
	}
}

// chooseAgePrior sets the prior on the time since the spread began.
//
// It is flat where healthy nodes bound that time, which gives the likelihood
// of Chang et al. exactly. Where rates change with age, flat would favour whichever
// model stretches time most, so the snapshot is instead taken to be made at a
// given size. Where nothing may bound it, the prior decays over twice the time
// that a spread needs to cross the cases.
func (m *model) chooseAgePrior() {
	pace, border := 0.0, 0.0
	for _, site := range m.sites {
		pace, border = pace+float64(site.Pace), border+float64(site.Border)
	}
	m.paced = m.phased() && pace > 0 && !m.pinned()
	if m.paced {
		m.paceUnit = wholeHazard / pace
	}
	for i := range m.sites {
		m.sites[i].Pace = float32(math.Round(float64(m.sites[i].Pace) * m.paceUnit))
	}
	if m.horizon = math.Inf(1); m.unknowns() || m.recovers() || border == 0 {
		m.horizon = 2 * (1 + m.crossingTime())
	}
}

// pinned reports whether the age of the sources is known.
func (m *model) pinned() bool { return m.elapsed > 0 && m.clocked() }

// crossingTime is the sum of mean delays from the origins to the furthest case.
func (m *model) crossingTime() float64 {
	var roots []graph.Root
	for _, sites := range m.origins {
		roots = append(roots, graph.Root{Node: sites[0]})
	}
	lengths := m.inner.Measure(func(_, _ int32, weight float64) float64 { return m.typicalRate / m.g.WeightKind().Rate(weight) })
	search, furthest := graph.NewShortest(m.inner.Graph), 0.0
	search.From(roots, lengths, func(v int32) bool {
		if int(v) < len(m.cases) {
			furthest = search.Distance[v]
		}
		return true
	})
	return furthest
}
