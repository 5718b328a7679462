// Package kernel is the inner loop of the posterior sampler: Metropolis
// updates of infection ages, for sixteen chains at once. The chains walk the same
// adjacency, so they share the lanes of a vector register.
//
// Each node has an age, the time since it was infected, which is zero if it
// never was. Its hazard is the summed rate of the neighbours that could infect
// it at that moment, and an infected node with no hazard is a source. A state
// has the density
//
//	∏ (hazard, or Source if it is zero) · exp(−Rate · exposure)
//
// where an edge is exposed from the infection of its older end until that of
// its younger end, a recovery, or now.
//
// portable.go is the definition. The assembly gives the same bits.
package kernel

//go:generate go run -tags purego ./gen -out kernel_amd64.s

// Lanes is the number of chains that move together.
const Lanes = 16

// Vec holds one value for each chain.
type Vec [Lanes]float32

// Never is the span of a node that does not recover, and a ceiling that no age reaches.
const Never = 1e30

// Node is the state of one node.
type Node struct {
	Age     Vec
	Hazard  Vec // a whole number below 2²⁴, so that sums are exact
	Heading Vec // ±1: an age goes on in one direction until a step is refused
	Span    Vec // from infection to recovery
}

// Site is what is known of one node.
type Site struct {
	First, End int32 // its arcs

	Border float32 // its rate towards nodes that have no site
	Quiet  float32 // the part of Border along which an unreported infection would leave no trace
	Pace   float32 // its share of Params.Pace, in whole units

	Source  float32 // stands in for a hazard of zero
	Absent  float32 // the hazard of a unit rate if the node may be uninfected, or else zero
	Watched float32 // 1 if the node would have been listed but for a missed report

	Reported float32 // how long before the latest report its own was made, or -Never
	Timed    float32 // 1 if it has such a report

	Ill       float32 // 1 if it has not recovered
	Ends      float32 // 1 if its span is a variable
	Recovered float32 // 1 if it has recovered
}

// Arc joins a node to a neighbour, in both directions.
type Arc struct {
	Node            int32
	In, Out         float32 // the hazard that each end brings the other, in the receiver's whole units
	RateIn, RateOut float32
	Source          float32 // the neighbour's Site.Source
}

// Visit asks for one update of a node, by at most Step.
type Visit struct {
	Node int32
	Step float32
}

// Features says which parts of the model are in use, so that a sweep can skip
// the others. Leaving out a part that is in use gives wrong results.
type Features uint8

// The optional parts of the model.
const (
	Phases   Features = 1 << iota // Params.Early or Late below 1, or any Site.Pace
	Weights                       // arcs other than Params.Unit and a rate of 1, both ways
	Partial                       // Site.Absent, Quiet or Timed
	Recovery                      // any recovery
)

// Variants lists the sets of features that have their own assembly, cheapest first.
var Variants = [...]Features{0, Phases, Phases | Partial, Phases | Weights | Partial, Phases | Weights | Partial | Recovery}

// Params are the values that differ between chains and hold for a whole sweep.
type Params struct {
	Rate        Vec // of transmission
	Early, Late Vec // the shares of that rate at which a node transmits before and after
	Wake, Fade  Vec // these ages, between which it is whole
	Reporting   Vec // the chance that a case is listed
	Recovery    Vec // its rate
	Now         Vec // the time since the latest report
	Prompt      Vec // the rate at which a report follows an infection
	Unit        Vec // the hazard of an edge where there are no weights

	// Pace is the rate at which the next case would come. A sweep keeps it up
	// to date, and takes it as one more factor of the density.
	Pace Vec

	Step              Vec // multiplies each Visit.Step
	MoveAge, MoveSpan Vec // one of them is 1, and the other 0

	// Each source brings the factor exp(Birth + Pull · age), and no age may
	// exceed Ceiling. The number of sources may change by Fewer (≤ 0) to More,
	// which a sweep keeps up to date.
	Birth, Pull, Ceiling, Fewer, More Vec

	Seeds [2][Lanes]uint32 // odd numbers
}

// Totals are sums over nodes, in each chain.
type Totals struct {
	Exposure  Vec // of edges between sites, counted at both ends, and twice that of the border
	Quiet     Vec // exposure of the quiet border
	LogHazard Vec
	Sources   Vec
	Pace      Vec
	Infected  Vec
	Missed    Vec // infected nodes that were watched
	Ended     Vec // infected nodes whose span is a variable
	Illness   Vec // time spent infectious
}

// Field is sixteen chains over one model.
type Field struct {
	Params
	totals Totals // with Params, first, so that no vector straddles two cache lines

	Nodes []Node
	Sites []Site
	Arcs  []Arc

	scratch []Vec // the proposed hazards of one node's neighbours
	variant int
	form    *form
}

// NewField makes chains in which no node is infected yet.
func NewField(sites []Site, arcs []Arc, features Features) *Field {
	f := (&Field{Nodes: make([]Node, len(sites)), form: &forms[0]}).With(sites, arcs, features)
	degree := int32(0)
	for _, s := range sites {
		degree = max(degree, s.End-s.First)
	}
	f.scratch = make([]Vec, degree)
	return f
}

// With returns the same chains, not a copy, over other rates on the same edges.
func (f Field) With(sites []Site, arcs []Arc, features Features) *Field {
	for f.Sites, f.Arcs, f.variant = sites, arcs, 0; features&^Variants[f.variant] != 0; {
		f.variant++
	}
	return &f
}

// form is one way to compute the kernel.
type form struct {
	name    string
	sweep   func(f *Field, visits []Visit)
	measure func(f *Field, first, end int, t *Totals)
	mark    func(nodes []Node, marks []uint16)
}

// forms lists those that this processor can run, quickest first.
var forms = append(vectorForms(), form{"portable", (*Field).sweep, (*Field).measure, mark})

// Sweep makes the visits in order, in every chain.
func (f *Field) Sweep(visits []Visit) { f.form.sweep(f, visits) }

// Measure works out afresh the hazards of the nodes from first to end, and
// returns their totals, which the next call overwrites. Sums are in single
// precision, so ranges should be short.
func (f *Field) Measure(first, end int) *Totals {
	f.totals = Totals{}
	f.form.measure(f, first, end, &f.totals)
	return &f.totals
}

// Mark sets bit l of marks[v] exactly where v is a source in chain l.
func (f *Field) Mark(marks []uint16) { f.form.mark(f.Nodes, marks[:len(f.Nodes)]) }

// Infectors calls visit with each arc along which node v may have been
// infected in chain l, and the chance that it was.
func (f *Field) Infectors(l int, v int32, visit func(arc int32, chance float32)) {
	node := &f.Nodes[v]
	for i := f.Sites[v].First; i < f.Sites[v].End; i++ {
		other := &f.Nodes[f.Arcs[i].Node]
		if _, in, _ := f.edge(l, &f.Arcs[i], stint{node.Age[l], node.Span[l]}, stint{other.Age[l], other.Span[l]}); in > 0 {
			visit(i, in/node.Hazard[l])
		}
	}
}
