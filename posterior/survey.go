package posterior

import (
	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/evidence"
	"github.com/wellspring-net/wellspring/graph"
)

// status is what the evidence says of a node.
type status uint8

const (
	unreported status = iota // not listed: healthy, or a case that was missed
	unknown
	healthy
	infected // from here on, reached
	recovered
	sender // named as a sender, and otherwise not listed
)

func (s status) reached() bool { return s >= infected }

// latent reports whether it is for the sampler to say if the node was reached.
func (s status) latent() bool { return s <= unknown }

// survey looks up the evidence by node.
type survey struct {
	g          *graph.Graph
	listed     graph.Index // holds a status
	unlisted   status
	cases      []int32         // the nodes known to be reached
	among      *graph.Subgraph // on the cases
	piece      []int32         // of each case
	pieceSizes []int
	missing    float64 // roughly, the share of cases that are not listed
	fewMissing bool
	doubts     bool // whether any node is listed as unknown
}

func newSurvey(p *estimate.Problem, s *setting) (*survey, error) {
	sv := &survey{g: p.Network.Graph, listed: graph.NewIndex(p.Network.Len(), len(p.Evidence.Observations))}
	if s.unwatched {
		sv.unlisted = unknown
	} else if !s.hidden() {
		sv.unlisted = healthy
	}
	statusOf := map[evidence.State]status{evidence.Infected: infected, evidence.Recovered: recovered, evidence.Healthy: healthy, evidence.Unknown: unknown}
	for _, o := range p.Evidence.Observations {
		sv.list(o.Node, statusOf[o.State])
	}
	for _, o := range p.Evidence.Observations {
		if !o.HasFrom || !o.State.Reached() {
			continue
		}
		if said := sv.listed.Of(o.From); said == int32(healthy) {
			return nil, p.Evidence.Errorf(o, "node %q was reached from %q, which is listed as healthy; correct one of the two rows", p.Name(o.Node), p.Name(o.From))
		} else if said < int32(infected) {
			sv.list(o.From, sender)
		}
	}
	sv.among = sv.g.Induce(sv.cases)
	sv.piece, sv.pieceSizes = sv.among.Components()
	if sv.missing, sv.fewMissing = sv.guessMissing(); !s.infersReporting() {
		sv.missing, sv.fewMissing = 1-s.reporting, s.reporting > 0.9
	}
	return sv, nil
}

// unknowns reports whether any node is latent.
func (sv *survey) unknowns() bool { return sv.doubts || sv.unlisted != healthy }

// guessMissing estimates the share of cases that were missed, from how the
// listed ones hang together: missing a case that another hangs from cuts that
// one off. It reports whether that leaves little room for missed cases.
//
// With c such cases and nothing cut off, the prior leaves the source a chance
// of about 0.7/(c+2)(c+3) of having been missed, which is near 1% at c = 5.
func (sv *survey) guessMissing() (share float64, few bool) {
	const enough = 5
	all, holders := make([]int32, len(sv.cases)), map[int32]bool{}
	for v := range int32(len(all)) {
		if all[v] = v; len(sv.among.In(v)) == 1 {
			holders[sv.among.In(v)[0]] = true
		}
	}
	pieces := len(sv.among.Roots(all))
	share = float64(max(pieces-1, 1)) / float64(len(holders)+pieces)
	return min(share, 0.5), len(holders) >= enough*pieces && pieces == len(sv.pieceSizes)
}

func (sv *survey) list(v int32, s status) {
	sv.listed.Set(v, int32(s))
	sv.doubts = sv.doubts || s == unknown
	if s.reached() {
		sv.cases = append(sv.cases, v)
	}
}

func (sv *survey) status(v int32) status {
	if s := sv.listed.Of(v); s >= 0 {
		return status(s)
	}
	return sv.unlisted
}

// around calls visit for each neighbour of v, in either direction.
func (sv *survey) around(v int32, visit func(u int32, rate float64)) {
	for e, u := range sv.g.Out(v) {
		visit(u, rateOf(sv.g, sv.g.OutWeights(v), e))
	}
	if sv.g.Directed() {
		for e, u := range sv.g.In(v) {
			visit(u, rateOf(sv.g, sv.g.InWeights(v), e))
		}
	}
}

// outRate and inRate are the summed rates of the arrows from v, and into it.
func (sv *survey) outRate(v int32) float64 { return sv.sumRates(sv.g.Out(v), sv.g.OutWeights(v)) }
func (sv *survey) inRate(v int32) float64  { return sv.sumRates(sv.g.In(v), sv.g.InWeights(v)) }

func (sv *survey) sumRates(row []int32, weights []float64) float64 {
	if weights == nil {
		return float64(len(row))
	}
	sum := 0.0
	for e := range weights {
		sum += rateOf(sv.g, weights, e)
	}
	return sum
}
