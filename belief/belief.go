// Package belief is what the Bayesian estimators share: it runs Markov chains
// until they agree, and turns a posterior over sources into an estimate with
// honest credible sets.
package belief

import (
	"fmt"
	"math"
	"slices"

	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/graph"
)

// Belief is a posterior over which of some candidates, numbered from zero,
// are sources.
type Belief struct {
	Probability []float64 // that each candidate is a source
	Count       []float64 // Count[k-1] is the chance of k sources; nil means one source
	Draws       []Draw    // joint samples, needed for several sources and for start times

	// Central, if set, stands in for Probability in finding centres.
	Central []float64

	// Beyond is the odds that a source is none of the candidates. Sets are
	// widened to make up for it.
	Beyond float64

	// Halves holds Probability as estimated by each of two independent
	// halves of the chains. It and Convergence are nil for an exact answer.
	Halves      [2][]float64
	Convergence *estimate.Convergence
}

// Draw is one sample of the sources.
type Draw struct {
	Sources []int32
	Starts  []float64 // when each began, or nil
}

// Space places the candidates in the network.
type Space struct {
	Nodes []int32 // Nodes[i] is the network's id of candidate i; nil if the ids are the same

	// Graph measures distance. Its first nodes are the candidates, and any
	// others serve as short cuts between them.
	Graph *graph.Graph
}

func (s Space) node(candidate int32) int32 {
	if s.Nodes == nil {
		return candidate
	}
	return s.Nodes[candidate]
}

// hopeless is the disagreement between chains past which even a widened set
// cannot be trusted.
const hopeless = 0.4

// Estimate summarises the belief. Scores are log probabilities. The sets of
// chains that disagree are widened, and withheld along with the probabilities
// if they disagree badly.
func (b *Belief) Estimate(p *estimate.Problem, space Space) *estimate.Estimate {
	e := &estimate.Estimate{
		Nodes:         make([]int32, len(b.Probability)),
		Scores:        make([]float64, len(b.Probability)),
		Probabilities: make([]float64, len(b.Probability)),
		SourceCount:   b.Count,
		Convergence:   b.Convergence,
	}
	for i, chance := range b.Probability {
		e.Nodes[i], e.Scores[i], e.Probabilities[i] = space.node(int32(i)), math.Log(chance), min(chance, 1)
	}
	central := b.Central
	if central == nil {
		central = b.Probability
	}
	for _, s := range b.slots(p.Seed, space.Graph) {
		source := estimate.Source{Node: space.node(s.best), Start: s.start, Centre: new(space.node(centre(space.Graph, s.weigh(central))))}
		for _, v := range b.credibleSet(s, min(p.Level*(1+b.Beyond), 1-(1-p.Level)/4)) {
			source.Set = append(source.Set, space.node(v))
		}
		e.Sources = append(e.Sources, source)
	}
	switch c := b.Convergence; {
	case c == nil || c.Converged:
	case c.Disagreement < hopeless:
		e.Warnings = append(e.Warnings, fmt.Sprintf("Independent runs of the sampler still differ by %.2f, so the probabilities are rough and the credible set was widened. A higher --effort would sharpen them.", c.Disagreement))
	default:
		Withhold(e, fmt.Sprintf("Independent runs of the sampler disagree (by %.2f), so this is a ranking only, with no probabilities or credible set. A higher --effort may settle it.", c.Disagreement))
	}
	return e
}

// Withhold strips an estimate of every claim to probability, and says why.
func Withhold(e *estimate.Estimate, why string) {
	e.Probabilities, e.SourceCount, e.Warnings = nil, nil, append(e.Warnings, why)
	for i := range e.Sources {
		e.Sources[i].Set = nil
	}
}

// likeliestCount returns the number of sources with the highest probability.
func (b *Belief) likeliestCount() int {
	if len(b.Count) == 0 {
		return 1
	}
	return 1 + slices.Index(b.Count, slices.Max(b.Count))
}
