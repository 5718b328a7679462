package posterior

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
)

// attention is the model in which a node heeds each neighbour in proportion to
// its share of all the edges into it, as under linear thresholds. It is not
// sampled. The chains' states are weighed under it, to see how well it would fit.
type attention struct {
	sites   []kernel.Site
	arcs    []kernel.Arc
	logHeed []float64 // by site
}

func (m *model) newAttention() *attention {
	a := &attention{sites: slices.Clone(m.sites), arcs: slices.Clone(m.arcs), logHeed: make([]float64, len(m.sites))}
	heed := make([]float32, len(m.sites))
	for i, v := range m.inner.Nodes {
		heed[i] = float32(m.heed(v))
		a.logHeed[i] = math.Log(float64(heed[i]))
	}
	for i, v := range m.inner.Nodes {
		site := &a.sites[i]
		m.sumBorder(v, site, m.heed)
		site.Pace *= float32(m.paceUnit)
		for j := site.First; j < site.End; j++ {
			arc := &a.arcs[j]
			arc.RateIn, arc.RateOut = arc.RateIn*heed[i], arc.RateOut*heed[arc.Node]
		}
	}
	return a
}

// heed is the factor on the rates into a node.
func (m *model) heed(v int32) float64 {
	return m.typicalRate / max(m.inRate(v), m.typicalRate*1e-9)
}

// weighAttention adds each chain's likelihood ratio for that model to the fit.
// The rate is taken at its best under each, which makes the ratio a function of
// the exposure.
func (b *bundle) weighAttention() {
	m, a, f := b.model, b.model.attention, b.field
	own, other := measure(f), measure(f.With(a.sites, a.arcs, m.features|kernel.Weights))
	for l := range b.lanes {
		ln := &b.lanes[l]
		faster := own[l].borne(&ln.parameters) / other[l].borne(&ln.parameters)
		ratio := (own[l].infected-own[l].sources)*math.Log(faster) - missedDoubt*own[l].missed
		if m.paced {
			ratio += math.Log(faster * (other[l].pace + 1) / (own[l].pace + 1))
		}
		for v, logHeed := range a.logHeed {
			if f.Nodes[v].Hazard[l] > 0 {
				ratio += logHeed
			}
		}
		if !math.IsNaN(ratio) {
			b.fit.heeding = append(b.fit.heeding, ratio)
		}
	}
}

// thresholdOdds is the prior odds of that model.
const thresholdOdds = 0.2

// chanceOfThresholds is its posterior probability, as far as that is due to the
// evidence. The mean likelihood ratio over the chains' states estimates its Bayes
// factor. Where degrees are alike it is the same model, and the factor is 1.
func (t *fit) chanceOfThresholds() float64 {
	if len(t.heeding) == 0 {
		return 0
	}
	factor := math.Exp(floats.LogSumExp(t.heeding)) / float64(len(t.heeding))
	return 1 - 1/(1+thresholdOdds*max(factor-1, 0))
}
