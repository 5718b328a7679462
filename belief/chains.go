package belief

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/internal/parallel"
)

// Bundle is one or more Markov chains that move together. Each state includes a
// set of sources, and may carry a weight.
type Bundle interface {
	// Advance moves the chains on, and adds the states of each group of them
	// to its own tally. It should take well under a second.
	Advance(groups []Tally)

	// Draw returns a copy of the current sources of one of the chains.
	Draw() Draw
}

// Tally sums the weights of states.
type Tally struct {
	Chance []float64 // of the states in which each candidate is a source
	count  []float64
}

// Count adds the weight of a state with this many sources.
func (t *Tally) Count(sources int, weight float64) {
	t.count = grown(t.count, sources)
	t.count[sources-1] += weight
}

// Plan says how long to sample. It counts sweeps, never time.
type Plan struct {
	Candidates int
	Bundles    int     // an even number
	Groups     int     // of independent chains in each bundle
	Least      int     // sweeps that each bundle makes before the first comparison
	Most       int     // sweeps that each bundle may make
	Tolerance  float64 // the disagreement at which the chains agree

	// Review, if set, is called between legs, while no chain is moving.
	Review func(sweeps int)
}

// drawsPerLeg bounds the draws that all bundles keep from one leg.
const drawsPerLeg = 512

// leg is what one bundle learned in one stretch of sweeps.
type leg struct {
	groups []Tally
	sweeps int
	draws  []Draw
}

// Sample runs the chains that start makes until two halves of them agree or
// the plan's budget ends. Chains run in legs that grow by a third, and about the
// first fifth of the sweeps is left out as warm-up. They should begin from
// scattered states, or their agreement says little.
func Sample(ctx context.Context, p *estimate.Problem, plan Plan, start func(bundle int) Bundle) (*Belief, error) {
	bundles, legs := make([]Bundle, plan.Bundles), make([][]leg, plan.Bundles)
	plan.Most = max(plan.Most, 2)
	plan.Least = min(max(plan.Least, 2), plan.Most)
	for done, sweeps := 0, max(plan.Least/5, 1); ; {
		err := parallel.Each(ctx, p.Threads, plan.Bundles, func(_, c int) error {
			if bundles[c] == nil {
				bundles[c] = start(c)
			}
			l, err := runLeg(ctx, bundles[c], &plan, sweeps)
			legs[c] = append(legs[c], l)
			return err
		})
		if err != nil {
			return nil, err
		}
		done += sweeps
		p.Report("sampling", done, plan.Most)
		if sweeps = plan.Least - done; sweeps <= 0 {
			b := pool(legs, done)
			b.Convergence.Converged = b.Convergence.Disagreement <= plan.Tolerance
			if b.Convergence.Converged || done >= plan.Most {
				return b, nil
			}
			sweeps = min(max(done/3, 1), plan.Most-done)
		}
		if plan.Review != nil {
			plan.Review(done)
		}
	}
}

func runLeg(ctx context.Context, bundle Bundle, plan *Plan, sweeps int) (leg, error) {
	l := leg{sweeps: sweeps, groups: make([]Tally, plan.Groups)}
	for g := range l.groups {
		l.groups[g].Chance = make([]float64, plan.Candidates)
	}
	stride := (sweeps*plan.Bundles + drawsPerLeg - 1) / drawsPerLeg
	for i := range sweeps {
		select {
		case <-ctx.Done():
			return l, ctx.Err()
		default:
		}
		bundle.Advance(l.groups)
		if i%stride == 0 {
			l.draws = append(l.draws, bundle.Draw())
		}
	}
	return l, nil
}

func grown(values []float64, length int) []float64 {
	return append(values, make([]float64, max(0, length-len(values)))...)
}

// pool averages the legs after warm-up.
func pool(legs [][]leg, done int) *Belief {
	first, skipped := 1, legs[0][0].sweeps
	for first+1 < len(legs[0]) && 5*(skipped+legs[0][first].sweeps) <= done {
		first, skipped = first+1, skipped+legs[0][first].sweeps
	}
	// Groups are numbered bundle by bundle in turn, so that the even ones and
	// the odd ones share no bundle.
	n, groups := len(legs[0][0].groups[0].Chance), len(legs)*len(legs[0][0].groups)
	b, own, counts := &Belief{Probability: make([]float64, n)}, make([][]float64, groups), make([][]float64, groups)
	for c := range own {
		own[c] = make([]float64, n)
		for _, l := range legs[c%len(legs)][first:] {
			t := &l.groups[c/len(legs)]
			floats.Add(own[c], t.Chance)
			b.Count = grown(b.Count, len(t.count))
			floats.Add(b.Count[:len(t.count)], t.count)
			counts[c] = grown(counts[c], len(t.count))
			floats.Add(counts[c][:len(t.count)], t.count)
			if c < len(legs) {
				b.Draws = append(b.Draws, l.draws...)
			}
		}
	}
	// Conditional probabilities add up to the expected number of sources
	// only on average, so they are scaled to do so exactly.
	for c := range counts {
		counts[c] = grown(counts[c], len(b.Count))
	}
	floats.Scale(1/floats.Sum(b.Count), b.Count)
	expected := 0.0
	for i, chance := range b.Count {
		expected += float64(i+1) * chance
	}
	b.Halves = halve(own, func(c int) int { return c % 2 }, expected)
	for _, half := range b.Halves {
		floats.AddScaled(b.Probability, 0.5, half)
	}
	b.Convergence = &estimate.Convergence{
		Chains: len(own), Sweeps: done,
		Disagreement: max(disagreement(own), disagreement(counts)),
	}
	return b
}

// disagreement is the total-variation distance between two halves of the
// chains. Averaging a few ways to halve them makes a lucky agreement rarer.
func disagreement(chances [][]float64) float64 {
	n := len(chances)
	splits := []func(c int) int{
		func(c int) int { return c % 2 },
		func(c int) int { return 2 * c / n },
		func(c int) int { return 2 * ((c + (n+2)/4) % n) / n },
	}
	sum := 0.0
	for _, side := range splits {
		halves := halve(chances, side, 1)
		sum += floats.Distance(halves[0], halves[1], 1) / 2
	}
	return sum / float64(len(splits))
}

// halve adds up the chances on each side, and scales both to the given total.
func halve(chances [][]float64, side func(chain int) int, total float64) [2][]float64 {
	halves := [2][]float64{make([]float64, len(chances[0])), make([]float64, len(chances[0]))}
	for c, chance := range chances {
		floats.Add(halves[side(c)], chance)
	}
	for _, half := range halves {
		if sum := floats.Sum(half); sum > 0 {
			floats.Scale(total/sum, half)
		}
	}
	return halves
}
