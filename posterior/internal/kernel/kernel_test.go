package kernel

import (
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"testing"
)

// randomField makes a state that uses exactly the given features.
func randomField(seed uint64, features Features, n, degree int) (*Field, []Visit) {
	rng := rand.New(rand.NewPCG(seed, 0))
	const unit = 4096
	rows, sites := make([][]Arc, n), make([]Site, n)
	for v := range sites {
		sites[v] = Site{Border: float32(rng.IntN(3)), Source: unit * (0.5 + rng.Float32()), Reported: -Never}
		s := &sites[v]
		if features&Phases != 0 {
			s.Pace = 100 * s.Border
		}
		switch kind := rng.IntN(4); {
		case features&Partial == 0:
		case kind == 0:
			s.Absent, s.Watched, s.Quiet = unit, float32(rng.IntN(2)), s.Border/2
		case kind == 1:
			s.Timed, s.Reported = 1, rng.Float32()/4
		}
		switch {
		case features&Recovery == 0:
		case s.Absent > 0:
			s.Ends = 1
		case rng.IntN(2) == 0:
			s.Ends, s.Recovered = 1, 1
		default:
			s.Ill = 1
		}
	}
	for range n * degree / 2 {
		u, v := int32(rng.IntN(n)), int32(rng.IntN(n))
		if u == v || slices.ContainsFunc(rows[u], func(a Arc) bool { return a.Node == v }) {
			continue
		}
		there, back := float32(1), float32(1)
		if features&Weights != 0 {
			there, back = float32(rng.IntN(4))/2, float32(1+rng.IntN(4))/4
		}
		rows[u] = append(rows[u], Arc{v, unit * back, unit * there, back, there, sites[v].Source})
		rows[v] = append(rows[v], Arc{u, unit * there, unit * back, there, back, sites[u].Source})
	}
	var arcs []Arc
	var visits []Visit
	for v, row := range rows {
		sites[v].First, sites[v].End = int32(len(arcs)), int32(len(arcs)+len(row))
		arcs, visits = append(arcs, row...), append(visits, Visit{int32(v), 1 + rng.Float32()})
	}
	f := NewField(sites, arcs, features)
	for l := range Lanes {
		f.Rate[l], f.Early[l], f.Wake[l], f.Reporting[l], f.Unit[l], f.Step[l] = 0.5+rng.Float32(), 1, 0.4, 1, unit, 1
		f.MoveAge[l], f.Ceiling[l], f.Pull[l], f.Birth[l], f.Fewer[l], f.More[l] = 1, 6, 0.3, -1, -2, 2
		f.Late[l], f.Fade[l], f.Seeds[0][l], f.Seeds[1][l] = 1, 1.1, rng.Uint32()|1, rng.Uint32()|1
		if features&Phases != 0 {
			f.Early[l], f.Late[l] = rng.Float32(), rng.Float32()
		}
		if features&Partial != 0 {
			f.Reporting[l], f.Prompt[l], f.Now[l] = 0.6, 2, 0.1
		}
		if features&Recovery != 0 {
			f.Recovery[l] = 0.7
		}
		for v := range f.Nodes {
			node := &f.Nodes[v]
			node.Age[l], node.Heading[l], node.Span[l] = 0.5+3*rng.Float32(), 1, Never
			if sites[v].Ends == 1 {
				node.Span[l] = node.Age[l] * 0.9
			}
		}
	}
	for l, pace := range f.Measure(0, n).Pace {
		f.Pace[l] = pace + 1
	}
	return f, visits
}

func (f *Field) shuffle(visits []Visit, features Features) {
	for range 20 {
		f.Sweep(visits)
		if features&Recovery != 0 {
			f.MoveAge, f.MoveSpan = f.MoveSpan, f.MoveAge
		}
	}
}

func TestAssemblyGivesTheSameBits(t *testing.T) {
	for _, vector := range vectorForms() {
		t.Run(vector.name, func(t *testing.T) {
			for _, features := range Variants {
				for seed := range uint64(10) {
					compareWithPortable(t, &vector, features, seed)
				}
			}
		})
	}
}

func compareWithPortable(t *testing.T, vector *form, features Features, seed uint64) {
	fast, visits := randomField(seed, features, 40, 2+int(seed))
	slow, _ := randomField(seed, features, 40, 2+int(seed))
	fast.form, slow.form = vector, &forms[len(forms)-1]
	before := slices.Clone(fast.Nodes)
	fast.shuffle(visits, features)
	slow.shuffle(visits, features)
	if slices.Equal(before, fast.Nodes) {
		t.Fatalf("features %04b, seed %d: nothing moved", features, seed)
	}
	if !slices.Equal(fast.Nodes, slow.Nodes) || fast.Params != slow.Params {
		t.Fatalf("features %04b, seed %d: the sweeps differ", features, seed)
	}
	if got, want := *fast.Measure(3, 40), *slow.Measure(3, 40); got != want {
		t.Fatalf("features %04b, seed %d: totals are\n%v, want\n%v", features, seed, got, want)
	}
	got, want := make([]uint16, 40), make([]uint16, 40)
	fast.Mark(got)
	slow.Mark(want)
	if !slices.Equal(got, want) {
		t.Fatalf("features %04b, seed %d: the sources differ", features, seed)
	}
}

// The generator would hand out these registers without complaint, and a
// processor with AVX-512 would run the result.
func TestAVX2UsesSixteenRegisters(t *testing.T) {
	text, err := os.ReadFile("kernel_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`\bY(1[6-9]|[23]\d)\b`).Find(text); found != nil {
		t.Errorf("register %s needs AVX-512", found)
	}
}

func TestSweepsKeepHazardsExact(t *testing.T) {
	for _, features := range Variants {
		f, visits := randomField(1, features, 60, 8)
		f.shuffle(visits, features)
		kept := slices.Clone(f.Nodes)
		totals := f.Measure(0, len(kept))
		if !slices.Equal(kept, f.Nodes) || totals.Pace[0]+1 != f.Pace[0] {
			t.Errorf("features %04b: the hazards drifted", features)
		}
	}
}

func TestLogarithm(t *testing.T) {
	for x := 1e-30; x < 1e30; x *= 1.37 {
		if got := float64(logarithm(float32(x))); math.Abs(got-math.Log(x)) > 1e-5 {
			t.Fatalf("logarithm(%g) = %g, want %g", x, got, math.Log(x))
		}
	}
}

func TestExponential(t *testing.T) {
	for x := -80.0; x < 80; x += 0.037 {
		if got := float64(exponential(float32(x))); math.Abs(got/math.Exp(x)-1) > 1e-4 {
			t.Fatalf("exponential(%g) = %g, want %g", x, got, math.Exp(x))
		}
	}
}

func BenchmarkSweep(b *testing.B) {
	names := [len(Variants)]string{"plain", "phases", "partial", "weights", "recovery"}
	for i, features := range Variants {
		for _, form := range forms {
			b.Run(names[i]+"/"+form.name, func(b *testing.B) {
				f, visits := randomField(1, features, 500, 3)
				f.form = &form
				for b.Loop() {
					f.Sweep(visits)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(visits)*Lanes), "ns/update")
			})
		}
	}
}
