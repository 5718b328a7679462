package posterior

import (
	"math"
	"math/rand/v2"

	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
	"github.com/wellspring-net/wellspring/spread"
)

// phases say how a case's rate changes with its age: it may be low during a
// latent period, and low again after a burst. The first stands in for rounds,
// and both together for a cascade.
type phases struct {
	// Below 0, early and late are the logarithms of those shares of the rate.
	// They run on from 0 to steady, which is how the prior gives a rate that
	// does not change a chance of its own.
	early, late float64
	wait, burst float64 // the logarithms of their lengths, on the kernel's clock
}

func (p *phases) latent() bool { return p.early < 0 }
func (p *phases) wanes() bool  { return p.late < 0 }

// Log-normal priors, as in prior.go.
const (
	waitMedian, waitSpread   = 0.45, 0.5 // rounds with a chance of ½ have 0.41
	roundMedian, roundSpread = 0.2, 1.0  // the same where it is certain, and so must also cover slow rounds
	burstMedian, burstSpread = 0.7, 0.5
)

// The prior on early and on late is flat on each side of 0.
const (
	chanceLatent, chanceWaning, chanceBoth = 0.25, 0.08, 0.22 // of a latent period alone, waning alone, and both
	steady, leastLate                      = 1.0, -5.0
	marked                                 = -2 // the most that --model rounds allows early, and --model ic late
)

// interval is the values from least to most.
type interval struct{ least, most float64 }

// density is that of a value that is flat within its side of 0.
func (i interval) density(value float64) float64 {
	switch {
	case value < i.least || value > i.most:
		return 0
	case value < 0:
		return 1 / (min(i.most, 0) - i.least)
	}
	return 1 / steady
}

// draw returns a value below 0 if the interval has one and it is asked for or
// there is no other.
func (i interval) draw(rng *rand.Rand, below bool) float64 {
	if i.least < 0 && (below || i.most <= 0) {
		return i.least + (min(i.most, 0)-i.least)*rng.Float64()
	}
	return steady * rng.Float64()
}

// inRounds reports whether a latent period is certain, and nothing wanes.
func (m *model) inRounds() bool {
	return m.model == spread.Rounds || m.model == spread.Auto && m.turn > 0
}

// phaseRanges returns the values of early and late that the model allows.
func (m *model) phaseRanges() (early, late interval) {
	switch {
	case !m.phased():
		return interval{0, steady}, interval{0, steady}
	case m.model == spread.IC:
		return interval{m.leastEarly, steady}, interval{leastLate, marked}
	case m.inRounds():
		return interval{m.leastEarly, marked}, interval{0, steady}
	}
	return interval{m.leastEarly, steady}, interval{leastLate, steady}
}

// phasePriors returns the priors on the wait and the burst, in mean delays.
func (m *model) phasePriors() (wait, burst logNormal) {
	wait, burst = logNormal{waitMedian, waitSpread}, logNormal{burstMedian * m.brisk(), burstSpread}
	switch {
	case m.turn > 0 && m.model == spread.IC:
		burst = logNormal{m.turn * m.typicalRate, givenSpread}
	case m.turn > 0:
		wait = logNormal{m.turn, givenSpread}
	case m.model == spread.Rounds:
		wait = logNormal{roundMedian, roundSpread}
	}
	return wait, burst
}

// initialPhases picks the model at this quantile of the prior, and starts the
// lengths in the middle.
func (m *model) initialPhases(rng *rand.Rand, kind float64) phases {
	early, late := m.phaseRanges()
	wait, burst := m.phasePriors()
	return phases{
		early: early.draw(rng, kind < chanceLatent+chanceBoth),
		late:  late.draw(rng, kind >= chanceLatent && kind < chanceLatent+chanceBoth+chanceWaning),
		wait:  math.Log(wait.median), burst: math.Log(burst.median),
	}
}

// choosesPhases reports whether a steady rate is one model among others.
func (m *model) choosesPhases() bool { return m.model == spread.Auto && m.turn == 0 }

// holdSteady fixes every chain at a steady rate, for which the kernel is quicker.
func (b *bundle) holdSteady() {
	for l := range b.lanes {
		b.lanes[l].early, b.lanes[l].late = 0, 0
		b.load(l, &b.lanes[l].parameters)
	}
	b.field, b.phasesMove = b.field.With(b.model.sites, b.model.arcs, b.model.features&^kernel.Phases), false
	b.remeasure()
}

// scatterPhases shares the chains among the models in proportion to the prior.
func (b *bundle) scatterPhases() {
	m, offset := b.model, b.rng.Float64()
	for l := range b.lanes {
		ln := &b.lanes[l]
		ln.phases = m.initialPhases(b.rng, (float64(l)+offset)/kernel.Lanes)
		ln.wait, ln.burst = ln.wait-ln.rate, ln.burst-ln.rate
		b.load(l, &ln.parameters)
	}
	b.field, b.phasesMove = b.field.With(m.sites, m.arcs, m.features), true
	b.remeasure()
}

// logPhasePrior is the log prior density of the phases, up to a constant.
func (m *model) logPhasePrior(p *phases, logRate float64) float64 {
	chance := 1 - chanceLatent - chanceWaning - chanceBoth
	switch {
	case p.latent() && p.wanes():
		chance = chanceBoth
	case p.latent():
		chance = chanceLatent
	case p.wanes():
		chance = chanceWaning
	}
	early, late := m.phaseRanges()
	wait, burst := m.phasePriors()
	return math.Log(chance*early.density(p.early)*late.density(p.late)) + wait.logDensity(p.wait+logRate) + burst.logDensity(p.burst+logRate)
}

// load hands the phases to one chain of the kernel.
func (p *phases) load(f *kernel.Field, l int) {
	wait := math.Exp(p.wait)
	f.Early[l], f.Late[l] = float32(math.Exp(min(p.early, 0))), float32(math.Exp(min(p.late, 0)))
	f.Wake[l], f.Fade[l] = float32(wait), float32(wait*(1-float64(f.Early[l]))+math.Exp(p.burst))
	f.Wake[l] = min(f.Wake[l], f.Fade[l])
}

// phaseTurns is the order in which early, late, wait and burst take steps.
var phaseTurns = []int{0, 1, 2, 1, 0, 1, 3, 1}

// updatePhases makes a few steps in every chain. Like an age, each value goes
// on in one direction until a step is refused.
func (b *bundle) updatePhases(density *[kernel.Lanes]float64) {
	var proposed [kernel.Lanes]parameters
	scale := 1.5 / math.Sqrt(float64(len(b.model.cases)))
	for range len(phaseTurns) / 2 {
		b.phaseSteps++
		which := phaseTurns[b.phaseSteps%len(phaseTurns)]
		for l := range b.lanes {
			p, u := &proposed[l], b.rng.Float64()
			*p = b.lanes[l].parameters
			step := scale * (1 + 7*u*u) * b.lanes[l].headings[which]
			if which >= 2 {
				step /= 4
			}
			*[...]*float64{&p.early, &p.late, &p.wait, &p.burst}[which] += step
			p.phases.load(b.field, l)
		}
		for l, s := range b.measure() {
			ln, p := &b.lanes[l], &proposed[l]
			if !b.model.knownRate() && s.exposure > 0 && ln.sums.exposure > 0 { // keep the expected number of cases
				p.rate += math.Log(ln.sums.borne(p) / s.borne(p))
			}
			if after := b.logDensity(l, p, &s); s.sources == ln.sums.sources && after-density[l] > -b.rng.ExpFloat64() {
				ln.parameters, ln.sums, density[l] = *p, s, after
			} else {
				ln.headings[which] *= -1
			}
		}
	}
	for l := range b.lanes {
		b.load(l, &b.lanes[l].parameters)
	}
	b.measure()
}

// meanDelay is the mean time to cross a typical edge, on the kernel's clock.
// Where the rate wanes, it counts mostly the edges that transmit before then.
func (b *bundle) meanDelay(l int) float64 {
	f := b.field
	rate, early, late, wake := float64(f.Rate[l]), float64(f.Early[l]), float64(f.Late[l]), float64(f.Wake[l])
	burst, waits := float64(f.Fade[l])-wake, math.Exp(-rate*early*wake)
	awake := 1 / rate
	if late < 1 && burst > 0 {
		awake -= (1 - late) * burst / math.Expm1(rate*burst)
	}
	return (1-waits)/(early*rate) + waits*awake
}

// unfaded is the share of the rate from the cases to other nodes that waning has
// left, where the model is paced.
func (b *bundle) unfaded(l int) float32 {
	f, left := b.field, float32(0)
	for v := range b.model.cases {
		pace := f.Sites[v].Pace
		if f.Nodes[v].Age[l] > f.Fade[l] {
			pace = float32(pace * f.Late[l])
		}
		left += pace
	}
	return left / wholeHazard
}
