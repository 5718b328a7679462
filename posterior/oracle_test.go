package posterior

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/evidence"
	"github.com/wellspring-net/wellspring/graph"
	"github.com/wellspring-net/wellspring/internal/random"
	"github.com/wellspring-net/wellspring/spread"
)

// These tests find each posterior by brute force: they simulate spreads from
// the prior on a small graph, and weigh each by the chance of the evidence.

var kite = [][2]int32{{0, 1}, {0, 2}, {1, 2}, {2, 3}, {3, 4}, {1, 5}, {4, 5}, {4, 6}}

func kiteGraph(directed bool) *graph.Graph {
	if !directed {
		return graph.FromPairs(0, kite)
	}
	list := graph.EdgeList{Directed: true, Kind: graph.Rate}
	for i, pair := range kite {
		list.Add(pair[0], pair[1])
		if list.Weights = append(list.Weights, 0.5+float64(i%3)/2); i != 1 {
			list.Add(pair[1], pair[0])
			list.Weights = append(list.Weights, 1.5-float64(i%2))
		}
	}
	return list.Build()
}

// states reads one letter for each node; a dot is a node that is not listed.
func states(letters string) *evidence.Evidence {
	e := &evidence.Evidence{}
	for v, letter := range []byte(letters) {
		if state := slices.Index([]byte("IRS?"), letter); state >= 0 {
			e.Observations = append(e.Observations, evidence.Observation{Node: int32(v), State: evidence.State(state)})
		}
	}
	return e
}

// chanceOf is the likelihood of the evidence, given the whole outbreak.
func chanceOf(p *estimate.Problem, out *spread.Outbreak) float64 {
	chance, reached := 1.0, 0
	for _, in := range out.Infections {
		i := slices.IndexFunc(p.Evidence.Observations, func(o evidence.Observation) bool { return o.Node == in.Node })
		if i < 0 {
			chance *= 1 - p.Reporting
			continue
		}
		o := p.Evidence.Observations[i]
		if o.State == evidence.Unknown {
			continue
		}
		reached++
		if o.State == evidence.Healthy || p.Model == spread.SIR && (in.Recovery <= p.Elapsed) != (o.State == evidence.Recovered) || o.HasFrom && o.From != in.From {
			return 0
		}
		if o.HasTime {
			chance *= lagDensity(o.Time-(*p.AsOf-p.Elapsed+in.Time), 1/p.Rate)
		}
	}
	if reached < len(p.Evidence.Reached()) {
		return 0
	}
	return chance
}

// lagDensity integrates one report's lag over the prior on its mean.
func lagDensity(lag, delay float64) (density float64) {
	for z := -4.0; z <= 4 && lag >= 0; z += 0.25 {
		mean := delay * lagMedian * math.Exp(lagSpread*z)
		density += math.Exp(-z*z/2-lag/mean) / mean
	}
	return density
}

func drawSources(rng *rand.Rand, p *estimate.Problem) (sources []int32, weight float64) {
	k := p.Sources
	if k == 0 {
		for k = 1; k < 7 && rng.Float64() < 0.1; k++ {
		}
	}
	weight = 1
	for _, v := range rng.Perm(7)[:k] {
		if sources = append(sources, int32(v)); p.Prior != nil {
			weight *= p.Prior[v]
		}
	}
	// In the model, no source has an infectious neighbour when it starts.
	if p.Network.Induce(sources).Edges() > 0 {
		return sources, 0
	}
	return sources, weight
}

func TestVariantsMatchBruteForce(t *testing.T) {
	type options = estimate.Options
	timed, sent := states("IIII..."), states("IIII.I.")
	timed.Observations[1].Time, timed.Observations[1].HasTime = 9.2, true
	sent.Observations[2].From, sent.Observations[2].HasFrom = 1, true
	for _, c := range []struct {
		name     string
		seen     *evidence.Evidence
		options  options
		directed bool
	}{
		{"known time", states("IIII..."), options{Sources: 1, Reporting: 1}, false},
		{"arrows and weights", states("IIII..."), options{Sources: 1, Reporting: 1}, true},
		{"prior", states("IIII..."), options{Sources: 1, Reporting: 1, Prior: []float64{1, 0, 4, 2, 1, 1, 1}}, false},
		{"two sources", states("III.I.I"), options{Elapsed: 0.6, Sources: 2, Reporting: 1}, false},
		{"any sources", states("I.III.I"), options{Elapsed: 0.7, Reporting: 1}, false},
		{"missed cases", states("I..I..."), options{Sources: 1, Reporting: 0.6}, false},
		{"unknown nodes", states("I??I.?."), options{Sources: 1, Reporting: 1}, false},
		{"observers", states("I..IS.."), options{Sources: 1, Unlisted: estimate.UnlistedUnknown}, true},
		{"sender", sent, options{Sources: 1, Reporting: 1}, false},
		{"reported time", timed, options{Sources: 1, Reporting: 1, AsOf: new(10.0)}, false},
		{"recovery", states("RRI...."), options{Model: spread.SIR, Recovery: 0.8, Sources: 1, Reporting: 1}, false},
		{"recovery and missed cases", states("R..I..."), options{Model: spread.SIR, Recovery: 0.8, Sources: 1, Reporting: 0.6}, true},
		{"rounds", states("IIII.I."), options{Model: spread.Rounds, Rate: 0.5, Elapsed: 2, Sources: 1, Reporting: 1}, false},
		{"cascade", states("IIII.I."), options{Model: spread.IC, Rate: 0.5, Elapsed: 3, Sources: 1, Reporting: 1}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			o := c.options
			o.Model, o.Rate, o.Elapsed, o.Effort = cmp.Or(o.Model, spread.SI), cmp.Or(o.Rate, 0.9), cmp.Or(o.Elapsed, 1.3), 15
			p := problem(kiteGraph(c.directed), c.seen, o)
			simulator, err := spread.NewSimulator(p.Network.Graph, spread.Process{Model: o.Model, Rate: o.Rate, Recovery: o.Recovery, Elapsed: o.Elapsed})
			if err != nil {
				t.Fatal(err)
			}
			rng, want, total := random.New(5), make([]float64, 7), 0.0
			for kept := 0; kept < 4000; {
				sources, weight := drawSources(rng, p)
				if weight *= chanceOf(p, simulator.Run(rng, sources, nil)); weight > 0 {
					kept, total = kept+1, total+weight
					for _, v := range sources {
						want[v] += weight
					}
				}
			}
			got := byNode(solve(t, p), 7)
			for v := range want {
				if want[v] /= total; math.Abs(got[v]-want[v]) > 0.035 {
					t.Errorf("node %d has probability %.3f, want %.3f", v, got[v], want[v])
				}
			}
		})
	}
}

// With no option but the number of sources, the prior averages four shapes
// of infectiousness, and the snapshot is taken at a given size.
func TestAveragedModelsMatchesBruteForce(t *testing.T) {
	g, cases := kiteGraph(false), []int32{0, 1, 2, 3, 5}
	p := problem(g, evidence.Snapshot(cases...), estimate.Options{Sources: 1, Reporting: 1, Effort: 30})
	m, rng, search := mustModel(t, p), random.New(3), graph.NewShortest(g)
	want, latent, delays := make([]float64, 7), 0.0, make([]float64, 7)
	const samples = 8000
	for kept := 0; kept < samples; {
		early, late, kind := 1.0, 1.0, rng.Float64()
		if kind < chanceLatent+chanceBoth {
			early = math.Exp(m.leastEarly * rng.Float64())
		}
		if kind > chanceLatent && kind < chanceLatent+chanceBoth+chanceWaning {
			late = math.Exp(leastLate * rng.Float64())
		}
		wake := waitMedian * math.Exp(waitSpread*rng.NormFloat64())
		fade := wake*(1-early) + burstMedian*m.brisk()*math.Exp(burstSpread*rng.NormFloat64())
		wake = min(wake, fade)
		source := cases[rng.IntN(len(cases))]
		search.From([]graph.Root{{Node: source}}, func(v int32) []float64 {
			for i := range delays {
				if delays[i] = rng.ExpFloat64() / early; delays[i] > wake {
					delays[i] = wake + (delays[i]-wake)*early
				}
				if delays[i] > fade {
					delays[i] = fade + (delays[i]-fade)/late
				}
			}
			return delays[:g.Degree(v)]
		}, nil)
		if slices.Equal(slices.Sorted(slices.Values(search.Order[:len(cases)])), cases) {
			if kept, want[source] = kept+1, want[source]+1; early < 1 && late == 1 {
				latent += 1.0 / samples
			}
		}
	}
	b, found, err := m.sample(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if d := distance(b.Probability, []float64{want[0], want[1], want[2], want[3], want[5]}); d > 0.025 {
		t.Errorf("the sampler is %.3f from brute force", d)
	}
	if got := found.latent; math.Abs(got-latent) > 0.03 {
		t.Errorf("a latent period has probability %.3f, want %.3f", got, latent)
	}
}
