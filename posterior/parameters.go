package posterior

import (
	"math"

	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
)

// parameters are one chain's values of what is common to all nodes, on the
// kernel's clock.
type parameters struct {
	phases
	rate, recovery, prompt float64 // logarithms

	// reporting runs on past 1, which is how the prior gives 1 a chance of its own.
	reporting float64
}

// sums are the sufficient statistics of a chain's ages.
type sums struct {
	exposure, quiet, logHazard, pace float64
	sources, infected, missed, ended float64
	illness, lags                    float64
}

// load hands a chain's parameters to the kernel.
func (b *bundle) load(l int, p *parameters) {
	f := b.field
	f.Rate[l], f.Reporting[l] = float32(math.Exp(p.rate)), float32(min(p.reporting, 1))
	p.phases.load(f, l)
	if b.model.recovers() {
		f.Recovery[l] = float32(math.Exp(p.recovery))
	}
	if b.model.timed > 0 {
		f.Prompt[l] = float32(math.Exp(p.prompt))
	}
	if b.model.asOf != nil {
		f.Now[l] = float32(b.model.sinceLatest() / b.model.unit)
	}
}

// measure brings the kernel's hazards into line with its parameters.
func measure(f *kernel.Field) (all [kernel.Lanes]sums) {
	const chunk = 256
	for first := 0; first < len(f.Nodes); first += chunk {
		t := f.Measure(first, min(first+chunk, len(f.Nodes)))
		for l := range all {
			s := &all[l]
			s.exposure, s.quiet = s.exposure+float64(t.Exposure[l])/2, s.quiet+float64(t.Quiet[l])
			s.logHazard, s.pace = s.logHazard+float64(t.LogHazard[l]), s.pace+float64(t.Pace[l])
			s.sources, s.infected = s.sources+float64(t.Sources[l]), s.infected+float64(t.Infected[l])
			s.missed, s.ended = s.missed+float64(t.Missed[l]), s.ended+float64(t.Ended[l])
			s.illness += float64(t.Illness[l])
		}
	}
	return all
}

// measure also updates the pace, and sums the lags of reports.
func (b *bundle) measure() [kernel.Lanes]sums {
	f := b.field
	all := measure(f)
	for l := range all {
		all[l].pace++
		f.Pace[l] = float32(all[l].pace)
		for _, v := range b.model.reports {
			all[l].lags += float64(f.Nodes[v].Age[l] - f.Sites[v].Reported - f.Now[l])
		}
	}
	return all
}

func (b *bundle) remeasure() {
	for l, s := range b.measure() {
		b.lanes[l].sums = s
	}
}

// logDensity is the log posterior of a chain's parameters, up to a constant.
func (b *bundle) logDensity(l int, p *parameters, s *sums) float64 {
	m, rate := b.model, math.Exp(p.rate)
	density := s.logHazard + (s.infected-s.sources)*p.rate - rate*s.borne(p) + b.logStarts(l, b.lanes[l].together, rate)
	if !m.pinned() {
		density += p.rate // the age of the first source is measured in mean delays
	}
	if m.paced {
		density += math.Log(s.pace)
	}
	if m.recovers() {
		density += s.ended*p.recovery - math.Exp(p.recovery)*s.illness
	}
	if m.timed > 0 {
		density += float64(m.timed)*p.prompt - math.Exp(p.prompt)*s.lags
	}
	if m.infersReporting() && p.reporting < 1 {
		density += float64(m.listedCases)*math.Log(p.reporting) + s.missed*math.Log1p(-p.reporting)
	} else if m.infersReporting() && s.missed > 0 {
		return math.Inf(-1)
	}
	if b.phasesMove {
		density += m.logPhasePrior(&p.phases, p.rate)
	}
	return density + m.logPrior(p)
}

// borne is the exposure that is known not to have transmitted.
func (s *sums) borne(p *parameters) float64 { return s.exposure - (1-min(p.reporting, 1))*s.quiet }

// updateParameters makes Metropolis steps on each parameter that is not known.
func (b *bundle) updateParameters() {
	m := b.model
	b.remeasure()
	var density [kernel.Lanes]float64
	for l := range b.lanes {
		ln := &b.lanes[l]
		density[l] = b.logDensity(l, &ln.parameters, &ln.sums)
		step := func(value *float64, spread float64) {
			old := *value
			*value += 2 * spread * b.rng.NormFloat64()
			if proposed := b.logDensity(l, &ln.parameters, &ln.sums); proposed-density[l] > -b.rng.ExpFloat64() {
				density[l] = proposed
			} else {
				*value = old
			}
		}
		if !m.knownRate() {
			step(&ln.rate, 1/math.Sqrt(ln.sums.infected+1))
		}
		if m.recovers() && !m.knownRecovery() {
			step(&ln.recovery, 1/math.Sqrt(ln.sums.ended+1))
		}
		if m.timed > 0 {
			step(&ln.prompt, 1/math.Sqrt(float64(m.timed+1)))
		}
		if m.infersReporting() {
			spread := math.Sqrt(ln.sums.missed+1) / (ln.sums.infected + 2)
			step(&ln.reporting, spread)
			step(&ln.reporting, spread)
		}
		b.load(l, &ln.parameters)
		if m.recovers() {
			b.redrawIdleSpans(l)
		}
	}
	if b.phasesMove {
		b.updatePhases(&density)
	}
}

// redrawIdleSpans draws from the prior the spans of sites that are not
// infected, which were left out when the rate of recovery was updated.
func (b *bundle) redrawIdleSpans(l int) {
	f := b.field
	for v := len(b.model.cases); v < len(f.Nodes); v++ {
		if f.Nodes[v].Age[l] == 0 {
			f.Nodes[v].Span[l] = float32(b.rng.ExpFloat64()) / f.Recovery[l]
		}
	}
}

// updateNow draws the time since the latest report, which no lag may undercut.
func (b *bundle) updateNow(l int) {
	f := b.field
	most := float32(kernel.Never)
	for _, v := range b.model.reports {
		most = min(most, f.Nodes[v].Age[l]-f.Sites[v].Reported)
	}
	rate := float64(f.Prompt[l]) * float64(b.model.timed)
	slack := math.Mod(b.rng.ExpFloat64()/rate, float64(most))
	if most > 0 {
		f.Now[l] = most - float32(slack)
	}
}
