package posterior

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wellspring-net/wellspring/belief"
	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/internal/random"
	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
)

const (
	// bundleCount is fixed, so that the answer is the same on any number of threads.
	bundleCount = 2

	// The chains of a bundle are tallied in this many groups, to compare them.
	groupCount = 2

	// tolerance is the disagreement between halves at which sampling stops.
	// Two whole runs then differ by about three quarters of it.
	tolerance = 0.13

	// A bundle's budget is the less of an amount of work, in arcs, and a
	// number of relaxation times.
	mostWork, mostRelaxations = 2.4e8, 60
)

// relaxation is the number of sweeps in which chains roughly forget their start.
func relaxation(cases int) float64 { return 20 * math.Sqrt(float64(cases)) }

// mostSweeps is the budget of a bundle, given the work of one sweep.
func mostSweeps(p *estimate.Problem, cases int, sweepWork float64) float64 {
	return p.Effort * min(mostWork/sweepWork, mostRelaxations*relaxation(max(cases, 50)))
}

func (m *model) budget() float64 { return mostSweeps(m.p, len(m.cases), m.sweepWork()) }

// settling is the relaxation time, less what hubs save by joining all the cases
// in a few hops.
func (m *model) settling() float64 {
	cases := len(m.cases)
	return min(relaxation(cases), max(relaxation(cases)*math.Sqrt(m.brisk()), relaxation(100)))
}

// warmUp is the number of sweeps that a bundle makes before it is counted.
func (m *model) warmUp() int {
	return int(min(m.settling(), m.budget()/4)) + 8
}

// sample runs bundles of chains until they agree or the budget ends. With n
// sites, candidate n+v stands for the outsiders of site v.
func (m *model) sample(ctx context.Context) (*belief.Belief, fit, error) {
	m.findLikeSites()
	plan := belief.Plan{
		Candidates: len(m.sites) + len(m.outside),
		Bundles:    bundleCount,
		Groups:     groupCount,
		Least:      int(relaxation(max(len(m.cases), 100)) * max(m.p.Effort, 1)),
		Most:       int(m.budget()) - m.warmUp(),
		Tolerance:  tolerance / math.Sqrt(max(m.p.Effort, 1)),
	}
	bundles := make([]*bundle, plan.Bundles)
	plan.Review = func(done int) { m.narrow(bundles, done) }
	b, err := belief.Sample(ctx, m.p, plan, func(i int) belief.Bundle {
		bundles[i] = newBundle(ctx, m, random.New(m.p.Seed, uint64(i)))
		return bundles[i]
	})
	if err != nil {
		return nil, fit{}, err
	}
	if b.Count == nil {
		return nil, fit{}, errors.New("no way was found for that many sources to have started this spread; change --sources or --prior")
	}
	b.Convergence.Chains = plan.Bundles * kernel.Lanes
	found := meanFit(bundles)
	m.smooth(b, found.ages)
	m.symmetrise(b)
	return b, found, nil
}

// smooth moves about as much probability as the chains are unsure of to the
// sites that could be sources, oldest first. That ranks the ones which no
// chain happened to visit, and keeps them from being called impossible.
func (m *model) smooth(b *belief.Belief, ages []float64) {
	possible := m.weight
	if m.p.Sources == len(m.origins) && !m.unknowns() {
		possible = make([]float64, len(m.sites))
		for _, v := range slices.Concat(m.origins...) {
			possible[v] = m.weight[v]
		}
	}
	guess := make([]float64, len(b.Probability))
	for place, v := range oldestFirst(ages) {
		guess[v] = possible[v] * math.Pow(float64(place)+0.05*float64(len(m.cases))+1, -3)
	}
	doubt := 1e-4 + b.Convergence.Disagreement*b.Convergence.Disagreement/2
	floats.Scale(doubt/(1-doubt)*floats.Sum(b.Probability)/floats.Sum(guess), guess)
	floats.Add(b.Probability, guess)
	floats.Scale(1-doubt, b.Probability)
}

func oldestFirst(ages []float64) []int {
	order := make([]int, len(ages))
	floats.Argsort(slices.Clone(ages), order)
	slices.Reverse(order)
	return order
}
