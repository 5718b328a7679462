package posterior

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"github.com/wellspring-net/wellspring/belief"
	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
)

// bundle is the chains that share one run of the kernel.
type bundle struct {
	model *model
	field *kernel.Field
	rng   *rand.Rand
	lanes [kernel.Lanes]lane
	marks []uint16
	cycle schedule

	sweeps, drawn, phaseSteps int
	bonus                     float64 // added to the log chance of another source, during warm-up
	phasesMove                bool
	content                   bool // with as few sources as there can be, so that it seldom offers another
	fit                       fit
}

// lane is the part of one chain's state that the kernel does not hold.
type lane struct {
	parameters
	sums     sums
	headings [4]float64 // of the steps in its phases
	sources  []int32
	together bool // whether its sources start at about the same time
}

// parameterPeriod is the number of sweeps between updates of the parameters,
// which cost about two.
const parameterPeriod = 8

// agePeriod is the number of sweeps between additions to the mean ages.
const agePeriod = 32

// newBundle starts chains from scattered states, and warms them up.
func newBundle(ctx context.Context, m *model, rng *rand.Rand) *bundle {
	b := &bundle{model: m, rng: rng, field: kernel.NewField(m.sites, m.arcs, m.features), marks: make([]uint16, len(m.sites)), phasesMove: m.phased()}
	for l := range b.lanes {
		b.lanes[l].parameters = m.initialParameters(rng)
		for i := range b.lanes[l].headings {
			b.lanes[l].headings[i] = float64(2*rng.IntN(2) - 1)
		}
		b.scatter(l)
		b.field.Unit[l] = float32(m.units[0])
		b.load(l, &b.lanes[l].parameters)
	}
	b.remeasure()
	b.findSources()
	b.warmUp(ctx)
	return b
}

// sweep updates every variable of every chain.
func (b *bundle) sweep() {
	m, f := b.model, b.field
	if b.sweeps++; b.sweeps%parameterPeriod == 0 {
		b.updateParameters()
	}
	for l := range b.lanes {
		if len(m.reports) > 0 && m.asOf == nil {
			b.updateNow(l)
		}
		b.openWindow(l)
		seed := b.rng.Uint64()
		f.Seeds[0][l], f.Seeds[1][l] = uint32(seed)|1, uint32(seed>>32)|1
		f.Step[l], f.MoveAge[l], f.MoveSpan[l] = b.stepScale(l), 1, 0
	}
	visits := b.cycle[b.sweeps%len(b.cycle)]
	f.Sweep(visits.ages)
	if len(visits.spans) > 0 {
		f.MoveAge, f.MoveSpan = f.MoveSpan, f.MoveAge
		for l := range b.lanes {
			if b.rng.IntN(2) == 0 {
				f.Step[l] = max(f.Step[l], 2/f.Recovery[l])
			}
		}
		f.Sweep(visits.spans)
	}
	b.findSources()
}

// stepScale is usually the mean delay of an edge, and now and then the longer
// or shorter time over which some other part of the model changes.
func (b *bundle) stepScale(l int) float32 {
	f := b.field
	scale := 1 / f.Rate[l]
	switch b.rng.IntN(4) {
	case 1:
		if f.Early[l] < 1 {
			scale *= 1 + b.rng.Float32()*(min(1/f.Early[l], max(1, 0.25/float32(b.model.typicalAge)))-1)
		}
	case 2:
		if b.model.timed > 0 {
			scale = min(scale, 2/f.Prompt[l])
		}
	case 3:
		if b.model.recovers() {
			scale /= 3
		}
	}
	return scale
}

func (b *bundle) findSources() {
	b.field.Mark(b.marks)
	for l := range b.lanes {
		b.lanes[l].sources = b.lanes[l].sources[:0]
	}
	for v, lanes := range b.marks {
		for ; lanes != 0; lanes &= lanes - 1 {
			ln := &b.lanes[bits.TrailingZeros16(lanes)]
			ln.sources = append(ln.sources, int32(v))
		}
	}
}

// weight undoes the favour shown to a chain's sources. It is zero while the
// chain has more of them than were asked for.
func (b *bundle) weight(l int) float64 {
	sources := b.lanes[l].sources
	if k := b.model.p.Sources; k > 0 && k != len(sources) {
		return 0
	}
	weight := 1.0
	for _, v := range sources {
		if weight /= b.model.favour[v]; b.model.weight[v] == 0 {
			return 0
		}
	}
	return weight
}

// Advance implements belief.Bundle.
func (b *bundle) Advance(groups []belief.Tally) {
	b.sweep()
	for l := range b.lanes {
		t, weight := &groups[l*groupCount/kernel.Lanes], b.weight(l)
		if weight == 0 {
			continue
		}
		for _, v := range b.lanes[l].sources {
			weight *= 1 + b.oddsOutside(l, v)
		}
		t.Count(len(b.lanes[l].sources), weight)
		for _, v := range b.lanes[l].sources {
			odds := b.oddsOutside(l, v)
			if t.Chance[b.model.like[v]] += weight / (1 + odds); odds > 0 {
				t.Chance[len(b.model.sites)+int(v)] += weight * odds / (1 + odds)
			}
		}
	}
	b.observe()
}

// observe adds to the fit, from one chain at a time.
func (b *bundle) observe() {
	l := b.sweeps % kernel.Lanes
	b.fit.add(b, l, b.weight(l))
	if b.sweeps%agePeriod == 0 {
		b.fit.addAges(b)
		if b.model.attention != nil {
			b.weighAttention()
		}
	}
}

// Draw implements belief.Bundle.
func (b *bundle) Draw() belief.Draw {
	b.drawn++
	m, l := b.model, b.drawn%kernel.Lanes
	d := belief.Draw{Sources: append([]int32(nil), b.lanes[l].sources...)}
	if m.timed > 0 {
		for _, v := range d.Sources {
			d.Starts = append(d.Starts, b.clockTime(l, v))
		}
	}
	return d
}

// clockTime is when a site was infected, on the clock of the reports.
func (b *bundle) clockTime(l int, v int32) float64 {
	return b.model.latest + float64(b.field.Now[l]-b.field.Nodes[v].Age[l])*b.model.unit
}

// firstAge returns the age of a chain's oldest source, and the sum of how much
// later each of the others began.
func (b *bundle) firstAge(l int) (first, lags float64) {
	for _, v := range b.lanes[l].sources {
		age := float64(b.field.Nodes[v].Age[l])
		first, lags = max(first, age), lags-age
	}
	return first, lags + first*float64(len(b.lanes[l].sources))
}
