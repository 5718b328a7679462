package posterior

import (
	"slices"

	"github.com/wellspring-net/wellspring/belief"
	"github.com/wellspring-net/wellspring/spread"
)

// hedge is the shares of the probability that go to two spreads which the
// chains cannot sample. Once either has ended, its likelihood has a closed form
// on an undirected network: after a cascade every case is as likely as any
// other to have been the source, and after linear thresholds each is likely in
// proportion to its degree.
type hedge struct {
	stalled, thresholds float64

	// A case that seems to have been missed may instead have recovered without
	// trace, and a source has had longest to. This is the odds allowed for that.
	traceless float64
}

// Chains leave the prior on waning slowly, and a spread that wanes is noticed
// only if it happened to go far. So they understate the evidence that it has
// stalled, and whatever they do find beyond the prior is multiplied, except
// among hubs, where the whole spread is too brief to show it.
const (
	stallNoise  = 0.15 // the excess that a steady spread may give by chance
	stallGain   = 8
	mostStalled = 0.95

	// A stalled spread looks less like rounds than a steady one does.
	latentDoubt = 0.4
)

// A second sign, and the only one where waning is certain, is that the cases on
// the border have mostly faded.
const (
	spentBelow = 0.4 // the share of their rate that is then left

	// Sampled spreads are taken to be still going, which understates it too.
	spentGain, spentGainInCascade = 8, 3
)

// Chains are slow to find that a hub was a missed case, and until they do it
// seems to have resisted. So each missed case counts this much against both spreads.
const missedDoubt = 0.6

// hedges reports whether the options and the evidence leave those spreads open.
func (m *model) hedges() bool { return m.phased() && !m.inRounds() && m.timed == 0 }

// stalledShare is the probability that goes to a spread that has stalled.
func (m *model) stalledShare(found *fit) float64 {
	if m.model == spread.IC {
		return spentGainInCascade * found.spent
	}
	excess := found.waning - chanceWaning - chanceBoth - latentDoubt*(found.latent-chanceLatent)
	doubt := missedDoubt * (1 - found.reporting)
	return m.brisk() * max(stallGain*(excess-doubt-stallNoise), spentGain*(found.spent-doubt), 0)
}

func (m *model) chooseHedge(found *fit) hedge {
	const mostTraceless = 0.04
	h := hedge{thresholds: found.chanceOfThresholds()}
	if m.hedges() {
		h.stalled = (1 - h.thresholds) * min(m.stalledShare(found), mostStalled)
	}
	if m.p.Model == spread.Auto && m.infersReporting() && !m.recovers() {
		h.traceless = m.brisk() * min((1-found.reporting)/2, mostTraceless)
	}
	return h
}

// applyHedge leaves the stalled share out of the centre, since it is made large
// only to keep the sets safe.
func (m *model) applyHedge(b *belief.Belief, h hedge) {
	b.Central = slices.Clone(b.Probability)
	m.shareOut(hedge{thresholds: h.thresholds}, b.Central)
	m.shareOut(h, b.Probability, b.Halves[0], b.Halves[1])
	b.Beyond += h.traceless
}

// shareOut moves that much of the probability of the cases that could be each source.
func (m *model) shareOut(h hedge, beliefs ...[]float64) {
	for _, sites := range m.origins {
		var cases []int32
		var degrees []float64
		var flat, byDegree float64
		for _, v := range sites {
			if degree := m.outRate(m.inner.Nodes[v]); int(v) < len(m.cases) && degree > 0 {
				cases, degrees = append(cases, v), append(degrees, degree)
				flat, byDegree = flat+m.weight[v], byDegree+m.weight[v]*degree
			}
		}
		for _, chances := range beliefs {
			held := 0.0
			for _, v := range cases {
				held += chances[v]
			}
			for i, v := range cases {
				chances[v] *= 1 - h.stalled - h.thresholds
				chances[v] += held * m.weight[v] * (h.stalled/flat + h.thresholds*degrees[i]/byDegree)
			}
		}
	}
}
