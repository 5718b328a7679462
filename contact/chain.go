package contact

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/wellspring-net/wellspring/belief"
	"github.com/wellspring-net/wellspring/internal/random"
	"github.com/wellspring-net/wellspring/spread"
)

// chain samples histories.
//
// A source trades places easily with its first victim, but not with a distant
// node, since everyone's time depends on it. So the chain also visits histories that do not count: those with a few
// sources too many, with sources that the prior rules out, or with escapes from
// a contact that is certain to transmit. A new source appears, gains victims,
// and in the end infects the old one. Seen only when it is back among the
// histories that count, the chain has the right law.
type chain struct {
	history
	field
	rng *rand.Rand

	hazard, rate    float64 // of transmission; see spread.Timetable
	recovery, delay float64 // the rate of recovery, and the mean delay of a report

	// Latent nodes come and go only in one pass out of each batch, since that
	// outdates live pages, and long ones are costly to revise.
	batch int

	// These are tuned in warm-up.
	base               int                    // sources beyond this many are spare
	fixed              bool                   // only histories with base sources count
	favour             [mostSpare + 1]float64 // the log weight added for each number of spares
	logBarred          float64                // of a source that the prior rules out
	sprouts, adoptions int                    // proposals in each pass

	allowance float64 // of work, where the fewest sweeps exceed the budget
	passes    int
	last      belief.Draw // from the latest history that counted
	journal   journal

	// Scratch space for cascade.
	points   []way
	options  []option
	eligible []int
}

const (
	mostSpare = 3   // sources above base that are favoured
	steepest  = 20  // the most that one more spare source is favoured by
	forbidden = 100 // the log cost of each source short of a fixed number
)

func newChain(m *model, number int) *chain {
	c := &chain{history: newHistory(m), rng: random.New(m.Seed, uint64(number)), delay: m.delays.hi, fixed: m.Sources > 0, base: m.Sources}
	contacts := 0
	for _, v := range m.cases {
		contacts += len(m.table.Of(v))
	}
	c.batch = min(1+contacts/len(m.cases)/64, 8)
	c.setHazard(math.Sqrt(m.hazards.lo * m.hazards.hi))
	if m.certain() {
		c.hazard, c.rate = m.hazards.hi, 1
	} else if m.Rate > 0 {
		c.setHazard(m.table.Hazard(m.Rate))
	}
	if m.recovers {
		c.recovery = cmp.Or(m.Recovery, math.Sqrt(m.recoveries.lo*m.recoveries.hi))
	}
	return c
}

// load replaces the history.
func (c *chain) load(infections []spread.Infection) {
	for i := range c.infected() {
		c.at[c.member(i)] = never
	}
	c.history = history{model: c.model, at: c.at, nodes: c.nodes, work: c.work}
	for _, x := range slices.SortedStableFunc(slices.Values(infections), func(a, b spread.Infection) int { return cmp.Compare(a.Time, b.Time) }) {
		c.add(x)
	}
	c.measure()
	c.refit()
}

// logSources is the log weight that the chain gives to a set of k sources.
func (c *chain) logSources(k int) float64 {
	weight := c.logSets[k] + c.favour[c.spares(k)]
	if c.fixed {
		beyond := float64(max(k-c.base-mostSpare, 0))
		weight += beyond*min(c.favour[mostSpare]-c.favour[mostSpare-1], 0) - forbidden*float64(max(c.base-k, 0))
	}
	return weight
}

func (c *chain) spares(k int) int { return min(max(k-c.base, 0), mostSpare) }

// possible reports whether the history could count with a free number of sources.
func (c *chain) possible() bool { return !c.barred() && (c.exposure == 0 || !c.certain()) }

// credit returns the weight, at most one, with which the present history counts.
func (c *chain) credit() float64 {
	if !c.possible() || c.fixed && len(c.sources) != c.base {
		return 0
	}
	return math.Exp(-c.favour[c.spares(len(c.sources))])
}

// handOvers is the number of proposals in a pass to change a source for its
// first victim.
const handOvers = 12

// pass updates every part of the history. It calls visit with each history
// that it passes through while it trades sources.
func (c *chain) pass(visit func()) {
	c.rng.Shuffle(len(c.hidden), func(i, j int) { c.hidden[i], c.hidden[j] = c.hidden[j], c.hidden[i] })
	c.kindle()
	for i := range c.infected() {
		c.cascade(c.member(i))
	}
	c.relink()
	for i := range c.infected() {
		v := c.member(i)
		if _, reported := c.report(v); reported || c.nodes[v].parent < 0 {
			c.refine(v)
		}
		if c.recovers {
			c.recover(v)
		}
	}
	if c.passes++; c.anyLatent && c.passes%c.batch == 0 {
		c.either(c.batch*c.sprouts, c.sprout, c.prune)
		c.either(c.batch*c.adoptions, c.adopt, c.disown)
	}
	for range handOvers {
		if c.handOver(); c.certain() {
			c.measure()
		}
		visit()
	}
	c.refit()
}

func (c *chain) either(times int, move, reverse func()) {
	c.work += 150 * times
	for range times {
		if c.rng.Uint64()&1 == 0 {
			move()
		} else {
			reverse()
		}
	}
}

// Advance implements belief.Bundle.
func (c *chain) Advance(groups []belief.Tally) {
	t := &groups[0]
	// A chain that never counts again still has an answer.
	const trace = 1e-12
	t.Count(len(c.last.Sources), trace)
	for _, s := range c.last.Sources {
		t.Chance[s] += trace
	}
	if c.exhausted() {
		return
	}
	c.pass(func() {
		if credit := c.credit(); credit > 0 {
			t.Count(len(c.sources), credit)
			for _, s := range c.sources {
				t.Chance[c.suspectID[s]-1] += credit
			}
		}
	})
	if c.rng.Float64() < c.credit() {
		c.note()
		c.journal.fit(c)
	}
}

// exhausted reports whether the chain has done far more work than was planned,
// as it does if the latent infections go on growing after warm-up.
func (c *chain) exhausted() bool {
	return float64(c.work) > max(c.allowance, 6*c.Effort*mostWork/chains)
}

// note makes the present history the last that counted.
func (c *chain) note() {
	c.last.Sources, c.last.Starts = c.last.Sources[:0], c.last.Starts[:0]
	for _, s := range c.sources {
		c.last.Sources, c.last.Starts = append(c.last.Sources, c.suspectID[s]-1), append(c.last.Starts, max(c.at[s], c.entry.lo))
	}
}

// Draw implements belief.Bundle.
func (c *chain) Draw() belief.Draw {
	return belief.Draw{Sources: slices.Clone(c.last.Sources), Starts: slices.Clone(c.last.Starts)}
}
