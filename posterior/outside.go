package posterior

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wellspring-net/wellspring/belief"
	"github.com/wellspring-net/wellspring/graph"
)

// outsiders are the unlisted neighbours of a site that the region has no room
// for. A hub has hundreds, and any of them could be a source that was missed
// and infected the hub, so they are summed over instead of sampled.
type outsiders struct {
	nodes []int32
	odds  []float64 // of each being the source instead of the site, if no case were listed
	total float64
}

func (m *model) findOutsiders() {
	listed := 1 - min(m.missing, 0.5) // the chance that an infection by one would have shown
	m.outside = make([]outsiders, len(m.sites))
	for i, v := range m.inner.Nodes {
		if m.weight[i] == 0 {
			continue
		}
		// Such a source must have infected this site first, and no listed node since.
		out, age := &m.outside[i], 2*m.typicalAge+m.typicalRate/cmp.Or(m.outRate(v), m.typicalRate)
		for e, u := range m.g.In(v) {
			if m.inner.Index.Of(u) >= 0 || m.status(u) != m.unlisted || m.prior.Weight(u) == 0 {
				continue
			}
			rate := m.relative(m.g.InWeights(v), e)
			all := rate * float64(m.g.Degree(u))
			if m.g.OutWeights(u) != nil {
				all = m.outRate(u) / m.typicalRate
			}
			all = rate + (all-rate)*listed
			odds := m.prior.Weight(u) / m.weight[i] * rate / all * math.Exp(-(all-rate)*age)
			odds *= m.otherTouches(u, int32(i))
			out.nodes, out.odds, out.total = append(out.nodes, u), append(out.odds, odds), out.total+odds
		}
		m.favour[i] *= 1 + out.total*m.missing
	}
}

// raises is roughly the factor by which one more infected neighbour makes the
// infection of a case likelier.
func (m *model) raises(v int32) float64 { return 1 + 1/max(1, float64(len(m.among.In(v)))/3) }

// outsideTouches multiplies that over the cases next to each node beyond the region.
func (m *model) outsideTouches() map[int32]float64 {
	const most = 100 // a node that matters more than this would be in the region
	touches := map[int32]float64{}
	for i, v := range m.cases {
		for _, u := range m.g.In(v) {
			if m.inner.Index.Of(u) < 0 {
				touches[u] = min(max(touches[u], 1)*m.raises(int32(i)), most)
			}
		}
	}
	return touches
}

// otherTouches leaves one site out of that product.
func (m *model) otherTouches(u, site int32) float64 {
	product := m.touches[u]
	if int(site) < len(m.cases) {
		product /= m.raises(site)
	}
	return max(product, 1)
}

// unnoticed is the likelihood of a missed infection of node u by a site, against
// none. It must have led to no listed case but those that it is next to, which
// it makes likelier. Ages are taken to be exponential.
func (m *model) unnoticed(u, site int32) float64 {
	offspring := float64(max(m.g.Degree(u)-1, 0)) * m.typicalAge * (1 - 0.7*min(m.missing, 0.5))
	gain, sum := math.Log(m.otherTouches(u, site)), 0.0
	for term, n := 1/(1+offspring), 2.0; term > 0.01*sum; term, n = term*gain/(n+offspring), n+1 {
		sum += term
	}
	return sum
}

// oddsOutside is the odds that a chain's source is really one of its outsiders.
func (b *bundle) oddsOutside(l int, source int32) float64 {
	if b.model.outside == nil {
		return 0
	}
	return b.model.outside[source].total * float64(1-b.field.Reporting[l])
}

// nameOutsiders shares out the probability of each site's outsiders among
// them, and returns the node that each candidate then stands for. An outsider
// may itself have been infected by a missed node, which has no name here.
func (m *model) nameOutsiders(b *belief.Belief, missed float64) []int32 {
	b.Beyond = 0.6 * missed * floats.Sum(b.Probability[len(m.sites):]) / floats.Sum(b.Probability)
	n, nodes := len(m.sites), slices.Clone(m.inner.Nodes)
	place := graph.NewIndex(m.g.Len(), 4*n)
	for i, out := range m.outside {
		for _, u := range out.nodes {
			if b.Probability[n+i] > 0 && place.Of(u) < 0 {
				place.Set(u, int32(len(nodes)))
				nodes = append(nodes, u)
			}
		}
	}
	for _, chances := range []*[]float64{&b.Probability, &b.Halves[0], &b.Halves[1]} {
		named := make([]float64, len(nodes))
		copy(named, (*chances)[:n])
		for i, chance := range (*chances)[n:] {
			for j, u := range m.outside[i].nodes {
				if chance > 0 {
					named[place.Of(u)] += chance * m.outside[i].odds[j] / m.outside[i].total
				}
			}
		}
		*chances = named
	}
	return nodes
}
