package posterior

import (
	"math"
	"math/rand/v2"
)

// Log-normal priors, as a median and the standard deviation of the logarithm.
// Times are in mean delays of an edge, and rates relative to that of an edge.
const (
	recoveryMedian, recoverySpread = 0.7, 1.2
	lagMedian, lagSpread           = 0.3, 1.0 // of a report

	givenSpread = 0.2 // where an option sets the median
)

// All cases are listed with this chance, and otherwise a share ρ has the density 2ρ.
const chanceAllListed, reportingStretch = 0.75, 0.05

func (m *model) knownRate() bool     { return m.rate > 0 && m.clocked() }
func (m *model) knownRecovery() bool { return m.recovery > 0 && m.clocked() }

// brisk shortens the scales of priors where hubs make the whole spread brief.
func (m *model) brisk() float64 { return min(1, 4*m.typicalAge) }

// initialParameters scatters chains over the models, and starts the rest near the middle.
func (m *model) initialParameters(rng *rand.Rand) parameters {
	p := parameters{phases: m.initialPhases(rng, rng.Float64()), reporting: m.reporting, recovery: math.Log(recoveryMedian / m.brisk()), prompt: -math.Log(lagMedian * m.brisk())}
	if m.knownRate() {
		p.rate = math.Log(m.rate * m.typicalRate * m.unit)
	}
	if m.knownRecovery() {
		p.recovery = math.Log(m.recovery * m.unit)
	}
	if m.infersReporting() {
		p.reporting = 1 - min(m.missing, 0.3)*(0.2+1.6*rng.Float64())
	}
	return p
}

// logNormal is a prior on a positive number.
type logNormal struct{ median, spread float64 }

func (n logNormal) logDensity(logarithm float64) float64 {
	z := (logarithm - math.Log(n.median)) / n.spread
	return -z * z / 2
}

// logPrior is the log prior density of the parameters, up to a constant.
func (m *model) logPrior(p *parameters) float64 {
	deviation := 1.0 // where the unit of time is arbitrary, this only keeps it from drifting
	if m.clocked() {
		deviation = 3
	}
	density := logNormal{1, deviation}.logDensity(p.rate)
	if m.recovers() {
		density += logNormal{recoveryMedian / m.brisk(), recoverySpread}.logDensity(p.recovery - p.rate)
	}
	if m.timed > 0 {
		density += logNormal{lagMedian * m.brisk(), lagSpread}.logDensity(p.rate - p.prompt)
	}
	if m.infersReporting() {
		density += math.Log(reportingDensity(p.reporting))
	}
	return density
}

func reportingDensity(reporting float64) float64 {
	switch {
	case reporting <= 0 || reporting > 1+reportingStretch:
		return 0
	case reporting >= 1:
		return chanceAllListed / reportingStretch
	}
	return (1 - chanceAllListed) * 2 * reporting
}
