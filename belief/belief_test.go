package belief

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/graph"
	"github.com/wellspring-net/wellspring/internal/random"
)

func onPath(nodes int) (*estimate.Problem, Space) {
	var list graph.EdgeList
	for v := range int32(nodes - 1) {
		list.Add(v, v+1)
	}
	g := list.Build()
	return &estimate.Problem{Network: graph.Numbered(g), Options: estimate.Options{Level: 0.9, Threads: 1}}, Space{Graph: g}
}

func TestSetAndCentre(t *testing.T) {
	p, space := onPath(6)
	b := &Belief{Probability: []float64{0.4, 0.02, 0.05, 0.05, 0.2, 0.28}}
	s := b.Estimate(p, space).Sources[0]
	// The median of a path is its centre, and a tie at the edge of the set is kept.
	if s.Node != 0 || *s.Centre != 3 || !slices.Equal(s.Set, []int32{0, 5, 4, 2, 3}) {
		t.Errorf("node %d, centre %d, set %v", s.Node, *s.Centre, s.Set)
	}
}

// drawing is a chain whose states are independent.
type drawing struct {
	next func() []int32
	now  []int32
}

func (d *drawing) Draw() Draw { return Draw{Sources: d.now} }

func (d *drawing) Advance(groups []Tally) {
	t := &groups[0]
	d.now = d.next()
	for _, v := range d.now {
		t.Chance[v]++
	}
	t.Count(len(d.now), 1)
}

func sampled(t *testing.T, draw func(chain int, rng *rand.Rand) []int32) *estimate.Estimate {
	p, space := onPath(40)
	b, err := Sample(t.Context(), p, Plan{Candidates: 40, Bundles: 4, Groups: 1, Least: 100, Most: 3000, Tolerance: 0.05}, func(chain int) Bundle {
		rng := random.New(1, uint64(chain))
		return &drawing{next: func() []int32 { return draw(chain, rng) }}
	})
	if err != nil {
		t.Fatal(err)
	}
	return b.Estimate(p, space)
}

func TestEachSourceGetsItsOwnSet(t *testing.T) {
	e := sampled(t, func(_ int, rng *rand.Rand) []int32 {
		sources := []int32{int32(rng.IntN(3)), int32(30 + rng.IntN(5))}
		rng.Shuffle(2, func(i, j int) { sources[i], sources[j] = sources[j], sources[i] })
		return sources
	})
	if !e.Convergence.Converged || e.Convergence.Sweeps == 3000 || len(e.Sources) != 2 {
		t.Fatalf("%d sources after %+v", len(e.Sources), e.Convergence)
	}
	for i, want := range [][]int32{{0, 1, 2}, {30, 31, 32, 33, 34}} {
		if got := slices.Sorted(slices.Values(e.Sources[i].Set)); !slices.Equal(got, want) {
			t.Errorf("source %d has the set %v, want %v", i, got, want)
		}
	}
}

func TestDisagreementWidensThenWithholds(t *testing.T) {
	strays := func(share float64) *estimate.Estimate {
		return sampled(t, func(chain int, rng *rand.Rand) []int32 {
			if rng.Float64() < share {
				return []int32{int32(10 + 5*chain + rng.IntN(5))}
			}
			return []int32{0}
		})
	}
	// Pooled, 0.8 at one node and 0.01 at each of twenty would need eleven nodes.
	if e := strays(0.2); len(e.Warnings) != 1 || len(e.Sources[0].Set) < 16 {
		t.Errorf("mild disagreement gave the set %v and the warnings %q", e.Sources[0].Set, e.Warnings)
	}
	if e := strays(0.9); len(e.Warnings) != 1 || e.Sources[0].Set != nil || e.Probabilities != nil {
		t.Errorf("stuck chains gave the set %v and the warnings %q", e.Sources[0].Set, e.Warnings)
	}
}

func TestPriorOnSets(t *testing.T) {
	p, _ := onPath(10)
	prior := NewPrior(p)
	// There are 45 pairs and 120 triples.
	want := math.Log(anotherSource * 45 / 120)
	if got := prior.LogSet(3) - prior.LogSet(2); math.Abs(got-want) > 1e-12 || math.Abs(prior.LogAnother(2)-want) > 1e-12 {
		t.Errorf("got %v and %v, want %v", got, prior.LogAnother(2), want)
	}
}

func TestPageRankOfAStar(t *testing.T) {
	weights := PageRankPrior(graph.FromPairs(0, [][2]int32{{0, 1}, {0, 2}, {0, 3}}))
	if want := (1 + 3*0.85) / (1 + 0.85); math.Abs(weights[0]-want) > 1e-3 {
		t.Errorf("the hub has %v, want %v", weights[0], want)
	}
}
