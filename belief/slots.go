package belief

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/graph"
	"github.com/wellspring-net/wellspring/internal/random"
)

// slot is one source of the likeliest answer. Samples are unordered sets, so
// which of a sample's sources is "the first" has to be worked out.
type slot struct {
	best  int32
	share []float64 // of each candidate's probability that is this source's; nil for all
	start *float64
}

// weigh returns the part of each candidate's probability that is this source's.
func (s slot) weigh(probability []float64) []float64 {
	if s.share == nil {
		return probability
	}
	return floats.MulTo(make([]float64, len(probability)), s.share, probability)
}

// slots splits the belief among the likeliest number of sources, surest first.
func (b *Belief) slots(seed uint64, g *graph.Graph) []slot {
	slots := make([]slot, b.likeliestCount())
	if len(slots) > 1 {
		b.share(slots, g)
	}
	rng := random.New(seed)
	taken := make([]int32, 0, len(slots))
	for i := range slots {
		s := &slots[i]
		chance := slices.Clone(s.weigh(b.Probability))
		for _, v := range taken {
			chance[v] = -1
		}
		highest, tied := slices.Max(chance), 0
		for v, c := range chance {
			if estimate.Tied(highest, c) {
				if tied++; rng.IntN(tied) == 0 {
					s.best = int32(v)
				}
			}
		}
		s.start, taken = b.medianStart(*s), append(taken, s.best)
	}
	slices.SortStableFunc(slots, func(x, y slot) int { return cmp.Compare(b.Probability[y.best], b.Probability[x.best]) })
	return slots
}

// medianStart is the median start of the slot's best node over the draws in
// which it is a source, or failing those, of any source that is the slot's.
func (b *Belief) medianStart(s slot) *float64 {
	var own, others []float64
	for _, d := range b.Draws {
		for i, start := range d.Starts {
			if v := d.Sources[i]; v == s.best {
				own = append(own, start)
			} else if s.share == nil || s.share[v] >= 0.5 {
				others = append(others, start)
			}
		}
	}
	for _, starts := range [][]float64{own, others} {
		if len(starts) > 0 {
			slices.Sort(starts)
			return &starts[len(starts)/2]
		}
	}
	return nil
}

// share relabels the draws in the manner of k-means: each draw's sources go
// to the slots that have held them most, or failing that to the nearest.
func (b *Belief) share(slots []slot, g *graph.Graph) {
	const passes, mostPairs = 3, 1 << 20
	var draws [][]int32
	for _, d := range b.Draws {
		if len(d.Sources) == len(slots) {
			draws = append(draws, d.Sources)
		}
	}
	if keep := max(mostPairs/(len(slots)*len(slots)), 1); keep < len(draws) {
		for i := range keep {
			draws[i] = draws[i*len(draws)/keep]
		}
		draws = draws[:keep]
	}
	nearness := nearness(g, b.anchors(draws, len(slots)), len(b.Probability))
	held := nearness
	for range passes {
		next := make([][]float64, len(slots))
		for i := range next {
			next[i] = slices.Clone(nearness[i])
		}
		for _, sources := range draws {
			match(sources, held, next)
		}
		held = next
	}
	total := make([]float64, len(b.Probability))
	for _, h := range held {
		floats.Add(total, h)
	}
	for i, h := range held {
		floats.Div(h, total)
		slots[i].share = h
	}
}

// anchors is the draw whose members are likeliest.
func (b *Belief) anchors(draws [][]int32, count int) []int32 {
	if len(draws) == 0 {
		return likeliestFirst(b.Probability)[:count]
	}
	return slices.MaxFunc(draws, func(x, y []int32) int { return cmp.Compare(b.mass(x), b.mass(y)) })
}

func (b *Belief) mass(candidates []int32) float64 {
	sum := 0.0
	for _, v := range candidates {
		sum += b.Probability[v]
	}
	return sum
}

// nearness weighs each candidate for each anchor. It is one at the anchor,
// falls steeply with distance, and is never zero.
func nearness(g *graph.Graph, anchors []int32, candidates int) [][]float64 {
	const unreached = 1e-60
	near := make([][]float64, len(anchors))
	search := graph.NewSearch(g)
	for i, anchor := range anchors {
		search.From(anchor)
		near[i] = make([]float64, candidates)
		for v, hops := range search.Hops[:candidates] {
			near[i][v] = unreached
			if hops != graph.Unreached {
				square := float64(1+hops) * float64(1+hops)
				near[i][v] = 1 / (square * square * square)
			}
		}
	}
	return near
}

// match pairs sources with slots, strongest claim first, and counts each pair.
func match(sources []int32, claim, counts [][]float64) {
	type pair struct {
		slot, source int
		claim        float64
	}
	var pairs []pair
	for slot := range claim {
		for i, v := range sources {
			pairs = append(pairs, pair{slot, i, claim[slot][v]})
		}
	}
	slices.SortStableFunc(pairs, func(x, y pair) int { return cmp.Compare(y.claim, x.claim) })
	filled, placed := make([]bool, len(claim)), make([]bool, len(sources))
	for _, p := range pairs {
		if !filled[p.slot] && !placed[p.source] {
			filled[p.slot], placed[p.source] = true, true
			counts[p.slot][sources[p.source]]++
		}
	}
}
