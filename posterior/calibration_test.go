package posterior

import (
	"math"
	"slices"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/generate"
	"github.com/wellspring-net/wellspring/graph"
	"github.com/wellspring-net/wellspring/internal/random"
	"github.com/wellspring-net/wellspring/spread"
)

func needVectors(t *testing.T) {
	if testing.Short() || !cpu.X86.HasAVX2 {
		t.Skip("it takes seconds with the vector kernel, and minutes without")
	}
}

// Over spreads drawn from the model, the true source should be in its set as
// often as the set's own probabilities say, and those should be near its level.
func TestSetsAreCalibrated(t *testing.T) {
	needVectors(t)
	const cases = 120
	list, err := generate.BarabasiAlbert(200, 300, 1)
	if err != nil {
		t.Fatal(err)
	}
	g := list.Build()
	for name, c := range map[string]struct {
		process spread.Process
		options estimate.Options
	}{
		"si":     {spread.Process{Size: 25}, plain},
		"missed": {spread.Process{Size: 15}, estimate.Options{Model: spread.SI, Sources: 1, Reporting: 0.75}},
		"sir":    {spread.Process{Model: spread.SIR, Rate: 1.5, Recovery: 1, Elapsed: 1}, estimate.Options{Rate: 1.5, Recovery: 1, Elapsed: 1, Sources: 1, Reporting: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			held, claimed := 0.0, 0.0
			for seed := range uint64(cases) {
				source := int32(random.New(seed, 9).IntN(g.Len()))
				seen := outbreak(t, g, c.process, seed, source).Snapshot(random.New(seed, 8), spread.Survey{Hidden: 1 - c.options.Reporting})
				p := problem(g, seen, c.options)
				p.Level = 0.7
				e := solve(t, p)
				chance := byNode(e, g.Len())
				for _, v := range e.Sources[0].Set {
					claimed += chance[v] / cases
				}
				if slices.Contains(e.Sources[0].Set, source) {
					held += 1.0 / cases
				}
			}
			if margin := 3 * math.Sqrt(claimed*(1-claimed)/cases); math.Abs(held-claimed) > margin || claimed < 0.7 || claimed > 0.9 {
				t.Errorf("sets that claim %.2f hold the source in %.2f of cases", claimed, held)
			}
		})
	}
}

// Plain SI holds the source of these spreads in 70% of cases or fewer.
func TestSetsHoldUnderSpreadsThatStall(t *testing.T) {
	needVectors(t)
	const cases = 100
	hubs, err := generate.BarabasiAlbert(1000, 3000, 2)
	if err != nil {
		t.Fatal(err)
	}
	sparse, err := generate.WattsStrogatz(2000, 4, 0.1, 2)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		g       *graph.Graph
		process spread.Process
	}{
		"thresholds": {hubs.Build(), spread.Process{Model: spread.LT, Size: 20}},
		"cascade":    {sparse.Build(), spread.Process{Model: spread.IC, Rate: 0.45, Size: 50}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			held := [2]int{}
			for seed, kept := uint64(0), 0; kept < cases; seed++ {
				source := int32(random.New(seed, 9).IntN(c.g.Len()))
				seen := outbreak(t, c.g, c.process, seed, source).Snapshot(random.New(seed, 8), spread.Survey{})
				if len(seen.Observations) < c.process.Size {
					continue
				}
				kept++
				for i, options := range []estimate.Options{{}, plain} {
					if slices.Contains(solve(t, problem(c.g, seen, options)).Sources[0].Set, source) {
						held[i]++
					}
				}
			}
			if held[0] < 80 || held[1] > 70 {
				t.Errorf("of %d sets, %d hold the source by default and %d under plain SI", cases, held[0], held[1])
			}
		})
	}
}

// Young cases in their latent period slow a spread too, but it has not stalled.
func TestRoundsAreNotTakenForAStall(t *testing.T) {
	needVectors(t)
	const cases, size = 30, 50
	list, err := generate.BarabasiAlbert(600, 900, 3)
	if err != nil {
		t.Fatal(err)
	}
	g, named := list.Build(), 0
	for seed := range uint64(cases) {
		source := int32(random.New(seed, 9).IntN(g.Len()))
		seen := outbreak(t, g, spread.Process{Model: spread.Rounds, Rate: 0.5, Size: size}, seed, source).Snapshot(nil, spread.Survey{})
		named += len(solve(t, problem(g, seen, estimate.Options{})).Sources[0].Set)
	}
	if named > cases*size/3 {
		t.Errorf("the sets hold %d of %d cases on average", named/cases, size)
	}
}
