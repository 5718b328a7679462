package posterior

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wellspring-net/wellspring/belief"
	"github.com/wellspring-net/wellspring/graph"
)

// ruledOut stands in for a source weight of zero, which the kernel would divide by.
const ruledOut = 1e-20

func (m *model) weighSources() {
	m.weight, m.favour = make([]float64, len(m.sites)), make([]float64, len(m.sites))
	for i, v := range m.inner.Nodes {
		if m.senderOf[i] < 0 {
			m.weight[i] = m.prior.Weight(v)
		}
		// Among hubs, a source with few neighbours is far older than any other
		// node, and a chain would take long to bring it back among them.
		m.favour[i] = min(1, 4*m.typicalAge*max(m.outRate(v)/m.typicalRate, 1))
	}
	if m.hidden() {
		m.findOutsiders()
	}
	for i := range m.sites {
		m.sites[i].Source = float32(max(m.weight[i]*m.favour[i], ruledOut) * m.units[i])
	}
	for i := range m.arcs {
		m.arcs[i].Source = m.sites[m.arcs[i].Node].Source
	}
}

// findOrigins finds how few sources can explain the cases, and where each could be.
// It uses the first sites alone, which are the cases and bridges, unless arrows
// may call for other bridges.
func (m *model) findOrigins(first int) error {
	sites := make([]int32, len(m.sites))
	for i := range sites {
		sites[i] = int32(i)
	}
	if m.starts = m.routes; first < len(sites) && !m.routes.Directed() {
		m.starts = m.routes.Induce(sites[:first]).Graph
	}
	roots := m.starts.Roots(sites[:len(m.cases)])
	allowed := func(sites []int32) []int32 {
		return slices.DeleteFunc(sites, func(v int32) bool { return m.weight[v] == 0 })
	}
	if len(roots) > 1 && m.routes.Directed() && m.unknowns() { // one latent node may lead to them all
		if common := allowed(m.routes.CommonAncestors(roots)); len(common) > 0 {
			m.origins = [][]int32{common}
			return nil
		}
	}
	if k := m.p.Sources; k > 0 && k < len(roots) {
		return fmt.Errorf("the cases fall into %d groups that no spread can join, so --sources %d cannot explain them; raise it or drop it%s", len(roots), k, m.missedHint())
	}
	search, taken := graph.NewSearch(m.starts.Reversed()), make([]bool, len(m.sites))
	for _, root := range roots {
		search.From(root)
		sites := allowed(slices.Clone(search.Order))
		if len(sites) == 0 && m.senders && m.p.Prior == nil {
			return fmt.Errorf("the senders around node %q form a loop, so none of them can have been first; correct or blank one", m.p.Name(m.inner.Nodes[root]))
		} else if len(sites) == 0 {
			return belief.ErrNoSuspect
		}
		// Roots can share latent ancestors; each site stands for one of them.
		if sites = slices.DeleteFunc(sites, func(v int32) bool { return taken[v] }); len(sites) > 0 {
			m.origins = append(m.origins, sites)
		}
		for _, v := range search.Order {
			taken[v] = true
		}
	}
	if possible := len(allowed(sites[:first])); m.p.Sources > max(possible, len(m.origins)) {
		return errors.New("--sources is more than the number of cases that could be sources; lower it")
	}
	return nil
}

func (m *model) missedHint() string {
	if m.hidden() {
		return ""
	}
	return ", or allow for missed cases with --reporting auto"
}
