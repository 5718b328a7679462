// Package posterior is the default estimator for a snapshot: the probability
// that each node is a source, under a model of the spread.
//
// The model is that of Chang et al. (ICDM 2015) with a flat prior, extended to
// several sources, missed cases, a latent period, recovery, direction, weights,
// reported times and senders. Small problems are solved exactly, most by
// sampling the time of every infection, and the largest are only ranked.
package posterior

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wellspring-net/wellspring/belief"
	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/spread"
)

// exactSubsets is the most that the exact recursion may visit. Past that the
// sampler is quicker.
const exactSubsets = 1 << 16

func run(ctx context.Context, p *estimate.Problem) (*estimate.Estimate, error) {
	s, err := newSetting(p)
	if err != nil {
		return nil, err
	}
	sv, err := newSurvey(p, &s)
	if err != nil {
		return nil, err
	}
	if tooLarge(p, sv) {
		return rankOnly(ctx, p, &s, sv)
	}
	m, err := newModel(p, s, *sv)
	if err != nil {
		return nil, err
	}
	e, err := m.estimate(ctx)
	if err == nil && p.Tree {
		e.Tree, err = m.tree(ctx, e)
	}
	return e, err
}

func (m *model) estimate(ctx context.Context) (*estimate.Estimate, error) {
	summarise := func(b *belief.Belief, candidates []int32, found *fit) *estimate.Estimate {
		if m.p.Sources > 0 {
			b.Count = append(make([]float64, m.p.Sources-1), 1)
		}
		e := b.Estimate(m.p, space(m.g, candidates, len(m.sites)))
		e.Assumptions = m.assumptions(found)
		return e
	}
	if m.saysNothing() {
		e := summarise(m.priorOnly(), m.inner.Nodes, nil)
		e.Warnings = append(e.Warnings, "Every node that the spread could reach is affected, so the snapshot says nothing about where it began.")
		return e, nil
	}
	logLik, err := m.exactLikelihoods(ctx)
	if err == nil {
		b, err := m.weigh(logLik)
		if err != nil {
			return nil, err
		}
		return summarise(b, m.inner.Nodes, nil), nil
	} else if !errors.Is(err, ErrTooManySubsets) {
		return nil, err
	}
	b, found, err := m.sample(ctx)
	if err != nil {
		return nil, err
	}
	candidates := m.nameOutsiders(b, 1-found.reporting)
	found.hedge = m.chooseHedge(&found)
	m.applyHedge(b, found.hedge)
	e := summarise(b, candidates, &found)
	e.Parameters = m.fitted(&found)
	return e, nil
}

// exactLikelihoods returns ErrTooManySubsets if the problem is not one that a
// recursion over subsets can solve.
func (m *model) exactLikelihoods(ctx context.Context) ([]float64, error) {
	switch {
	case m.p.Sources != 1 || len(m.sites) > len(m.cases) || m.hidden() || m.timed > 0 || m.senders:
	case m.model == spread.SI && !m.clocked():
		return LogLikelihoods(ctx, m.g, m.cases, int(exactSubsets*m.p.Effort))
	case m.model.InRounds():
		return m.roundsLikelihoods()
	}
	return nil, ErrTooManySubsets
}

// weigh turns the log likelihoods of one source into its posterior.
func (m *model) weigh(logLik []float64) (*belief.Belief, error) {
	chance, best := make([]float64, len(logLik)), math.Inf(-1)
	for v := range chance {
		chance[v] = logLik[v] + math.Log(m.weight[v])
		best = max(best, chance[v])
	}
	if math.IsInf(best, -1) {
		return nil, errors.New("no single source could have reached exactly these nodes in the time given; check --elapsed and --rate")
	}
	for v := range chance {
		chance[v] = math.Exp(chance[v] - best)
	}
	floats.Scale(1/floats.Sum(chance), chance)
	return &belief.Belief{Probability: chance}, nil
}

// saysNothing reports whether any source would sooner or later give this snapshot.
func (m *model) saysNothing() bool {
	if m.timed > 0 || m.senders || m.recovers() || m.pinned() || m.p.Sources > len(m.origins) {
		return false
	}
	return !slices.ContainsFunc(m.inner.Nodes, func(v int32) bool {
		return slices.ContainsFunc(m.g.Out(v), func(u int32) bool { return m.status(u) == healthy || m.status(u) == unreported })
	})
}

// priorOnly is the belief in the fewest sources, each anywhere that it could be.
func (m *model) priorOnly() *belief.Belief {
	b := &belief.Belief{Probability: make([]float64, len(m.sites)), Count: append(make([]float64, len(m.origins)-1), 1), Draws: make([]belief.Draw, 1)}
	for _, sites := range m.origins {
		total := 0.0
		for _, v := range sites {
			total += m.weight[v]
		}
		for _, v := range sites {
			b.Probability[v] = m.weight[v] / total
		}
		b.Draws[0].Sources = append(b.Draws[0].Sources, sites[0])
	}
	return b
}
