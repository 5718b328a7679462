package posterior

import (
	"context"
	"math"

	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
)

const (
	offer = 0.8 // the share of a further source's log prior cost that is waived at first
	trial = 10  // the least that it must then last, in lengths of warm-up
)

// warmUp runs the chains until they have forgotten the worst of their start,
// and learns on the way which sites deserve the most work.
func (b *bundle) warmUp(ctx context.Context) {
	m, sweeps := b.model, b.model.warmUp()
	b.cycle = newSchedule(m, nil, b.rng)
	if m.choosesPhases() {
		b.holdSteady()
	}
	if m.mayHaveMerged() {
		b.tryFurtherSource(ctx, sweeps)
	} else {
		b.run(ctx, sweeps/2)
		b.cycle = newSchedule(m, b.fit.ages, b.rng)
	}
	if m.choosesPhases() {
		b.scatterPhases()
	}
	b.run(ctx, sweeps/2)
	b.cycle, b.fit = newSchedule(m, b.fit.ages, b.rng), fit{}
	more, _ := b.split()
	b.content = m.fewMissing && len(more) == 0
}

// run makes sweeps that count only towards the mean ages.
func (b *bundle) run(ctx context.Context, sweeps int) {
	for ; sweeps > 0 && ctx.Err() == nil; sweeps-- {
		if b.sweep(); b.sweeps%8 == 0 {
			b.fit.addAges(b)
		}
	}
}

// tryFurtherSource offers one cheaply for a while. It pays for itself only once
// its own spread has grown, so chains seldom find one unaided. How long it then
// lasts is in proportion to the evidence for it.
func (b *bundle) tryFurtherSource(ctx context.Context, sweeps int) {
	b.bonus = offer * max(0, -b.model.prior.LogAnother(1))
	b.run(ctx, sweeps/2)
	b.bonus, b.cycle = 0, newSchedule(b.model, b.fit.ages, b.rng)
	least := float64(trial * sweeps)
	for done := 0.0; ctx.Err() == nil; done++ {
		// The share of chains that must hold on to it falls from 3/4 to 1/2.
		held, lost := b.split()
		if float64(len(held)) <= kernel.Lanes*max(0.75-0.25*done/least, 0.5) {
			b.follow(lost, held)
			return
		}
		if done >= max(least, b.model.budget()/2) {
			b.follow(held, lost)
			return
		}
		b.run(ctx, 1)
	}
}

// mayHaveMerged reports whether the prior gives a chance of even 1% that the
// spread of a further source has run into the others. Where many cases are
// missed, no snapshot would show it.
func (m *model) mayHaveMerged() bool {
	const reach = 3 // the nodes from which a spread would touch the cases, for each case
	near := float64(reach * len(m.cases))
	return m.p.Sources == 0 && m.fewMissing && math.Log(near)+m.prior.LogAnother(len(m.origins)) > math.Log(0.01)
}

// split returns the chains that have more sources than they need, and the others.
func (b *bundle) split() (more, fewest []int) {
	more, fewest = make([]int, 0, kernel.Lanes), make([]int, 0, kernel.Lanes)
	for l := range b.lanes {
		if len(b.lanes[l].sources) > len(b.model.origins) {
			more = append(more, l)
		} else {
			fewest = append(fewest, l)
		}
	}
	return more, fewest
}

// follow restarts some chains from copies of others. A short run cannot weigh
// the two readings by how often it passes between them. Bundles decide apart, so
// a close call shows as disagreement.
func (b *bundle) follow(leaders, followers []int) {
	for i, to := range followers {
		from := leaders[i%len(leaders)]
		for v := range b.field.Nodes {
			node := &b.field.Nodes[v]
			node.Age[to], node.Span[to] = node.Age[from], node.Span[from]
		}
		b.lanes[to].parameters, b.field.Now[to] = b.lanes[from].parameters, b.field.Now[from]
		b.load(to, &b.lanes[to].parameters)
	}
	b.remeasure()
	b.findSources()
}
