package posterior

import (
	"math"

	"github.com/wellspring-net/wellspring/belief"
	"github.com/wellspring-net/wellspring/internal/random"
)

// findLikeSites maps each site to the first that the evidence and the network
// treat alike. Such sites are counted together, which is quicker, and lets them
// tie where noise would accuse one of them.
func (m *model) findLikeSites() {
	colours := make([]uint64, len(m.sites))
	var senders [][2]int32
	for v, s := range m.sites {
		colours[v] = uint64(m.status(m.inner.Nodes[v]))
		for _, value := range []float32{s.Border, s.Quiet, s.Source, s.Reported} {
			colours[v] = random.Derive(colours[v], uint64(math.Float32bits(value)))
		}
		if m.senderOf[v] >= 0 {
			senders = append(senders, [2]int32{m.senderOf[v], int32(v)})
		}
	}
	stable, first := m.inner.Refine(colours, senders), map[uint64]int32{}
	m.like = make([]int32, len(m.sites))
	for v, colour := range colours {
		if _, seen := first[colour]; !seen || !stable {
			first[colour] = int32(v)
		}
		m.like[v] = first[colour]
	}
}

// symmetrise shares probability equally among like sites.
func (m *model) symmetrise(b *belief.Belief) {
	for _, chances := range [][]float64{b.Probability, b.Halves[0], b.Halves[1]} {
		sum, size := make([]float64, len(m.like)), make([]float64, len(m.like))
		for v, first := range m.like {
			sum[first] += chances[v]
			size[first]++
		}
		for v, first := range m.like {
			chances[v] = sum[first] / size[first]
		}
	}
}
