// Package contact finds the sources of a spread on a list of contacts that
// have times.
//
// The model is SI or SIR, with the law of transmission in [spread.Timetable].
// [Run] samples whole histories: who was infected, when and through which
// contact. Each history has the weight
//
//	prior of its sources and their entries · rate^(crossings) · exp(-hazard · exposure)
//
// times the chance of the reports, where exposure counts the contacts of the
// susceptible with the infectious that did not transmit. Every history follows
// time-respecting paths, so a node that cannot reach the cases has probability
// zero.
//
// After one pass over the list, the cost follows the contacts of the infected.
// The answer is poor where contacts that carried the spread are missing from
// the list, or where some contacts are far likelier than others to transmit.
package contact

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/wellspring-net/wellspring/belief"
	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/graph"
	"github.com/wellspring-net/wellspring/spread"
)

// The budget, at an effort of one. A unit of work is about one meeting read.
const (
	chains       = 4
	warmPasses   = 100 // and two more for each case
	leastSweeps  = 150 // unless the budget is spent by then
	fewestSweeps = 10  // whatever they cost
	leastWork    = 6e7
	mostWork     = 1.2e9
)

// Chains that differ by no more than tolerance agree, and none need come closer
// than closest.
const tolerance, closest = 0.12, 0.02

// Run returns the posterior over the sources of a spread on the problem's
// contacts, with their times of entry.
func Run(ctx context.Context, p *estimate.Problem) (*estimate.Estimate, error) {
	if err := check(p); err != nil {
		return nil, err
	}
	m, err := newModel(p)
	if err != nil {
		return nil, err
	}
	trials, single, err := m.warmUp(ctx)
	if err != nil {
		return nil, err
	}
	b, err := m.sample(ctx, trials)
	if err != nil {
		return nil, err
	}
	return m.summarise(b, trials, single), nil
}

// withinReach are the disagreements that would cost the answer its
// probabilities, or nearly, but that a longer run is likely to mend.
var withinReach = interval{0.36, 0.8}

// sample runs the chains, and once more for twice as long if that is worthwhile.
func (m *model) sample(ctx context.Context, trials []*trial) (*belief.Belief, error) {
	plan, resume := m.plan(trials), func(i int) belief.Bundle { return trials[i].chain }
	b, err := belief.Sample(ctx, m.Problem, plan, resume)
	if err == nil && withinReach.lo <= b.Convergence.Disagreement && b.Convergence.Disagreement < withinReach.hi {
		plan.Most *= 2
		b, err = belief.Sample(ctx, m.Problem, plan, resume)
	}
	if err != nil {
		return nil, err
	}
	b.Convergence.Converged = b.Convergence.Disagreement <= tolerance
	return b, nil
}

// check refuses the options that have no meaning on contacts.
func check(p *estimate.Problem) error {
	const flatten = "or pass --static to flatten the contacts"
	switch cases := len(p.Evidence.Reached()); {
	case p.Network.Contacts == nil || len(p.Network.Contacts.Time) == 0:
		return errors.New("the network has no contacts with times; check its time column, or pass --static")
	case p.Model != spread.Auto && p.Model != spread.SI && p.Model != spread.SIR:
		return fmt.Errorf("--model %s cannot use the times of edges; choose si or sir, %s", p.Model, flatten)
	case p.Model == spread.SI && p.Recovery > 0:
		return errors.New("nobody recovers in --model si; drop it, or drop --recovery")
	case p.DelayMean > 0 || p.DelaySpread > 0:
		return errors.New("a contact transmits at its own time, with no delay; drop --delay-mean and --delay-spread, " + flatten)
	case p.Network.WeightKind() != graph.Unweighted:
		return errors.New("contacts with times cannot have weights; drop --weight and --weight-is, " + flatten)
	case p.Sources > cases:
		return fmt.Errorf("--sources %d is more than the %d cases, and each source must explain one; give fewer", p.Sources, cases)
	}
	return nil
}

// plan turns the budget into sweeps, at the cost that warm-up measured.
func (m *model) plan(trials []*trial) belief.Plan {
	work, passes := 0, 0
	for _, t := range trials {
		work, passes = work+t.spent, passes+t.measured
	}
	sweeps := func(budget float64) int { return int(min(m.Effort*budget/chains*float64(passes)/float64(work), 1e9)) }
	// Where sweeps are cheap, it is worth going on for a closer agreement.
	closeness := min(max(1500*m.Effort/float64(sweeps(mostWork)), closest), tolerance)
	return belief.Plan{
		Candidates: len(m.suspects), Bundles: chains, Groups: 1, Tolerance: closeness / math.Sqrt(max(m.Effort, 1)),
		Least: max(int(m.Effort*leastSweeps), sweeps(leastWork)), Most: max(sweeps(mostWork), fewestSweeps),
	}
}
