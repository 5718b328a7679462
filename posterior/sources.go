package posterior

import (
	"math"

	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
	"github.com/wellspring-net/wellspring/spread"
)

// Each source starts an exponential time after a common origin. Its mean, in
// mean delays of an edge, is short if they start together and long otherwise.
const (
	chanceTogether                   = 0.7
	staggerTogether, staggerUnlinked = 0.25, 2.0
)

// stagger is the mean of that time on the kernel's clock.
func (m *model) stagger(together bool, rate float64) float64 {
	switch {
	case m.pinned() && m.model == spread.Rounds:
		return 0.15 * m.elapsed / m.unit // a count of rounds is only roughly a time
	case m.pinned():
		return 0.05 * m.elapsed / m.unit
	case together:
		return staggerTogether / rate
	}
	return staggerUnlinked / rate
}

// logStarts is the log prior density of the ages of a chain's sources, with
// their common origin integrated out.
func (b *bundle) logStarts(l int, together bool, rate float64) float64 {
	m := b.model
	if m.pinned() || len(b.lanes[l].sources) == 1 && m.horizon == math.Inf(1) {
		return 0 // it is the same for every value of the parameters
	}
	first, lags := b.firstAge(l)
	k, stagger, decay := float64(len(b.lanes[l].sources)), m.stagger(together, rate), rate/m.horizon
	return -(k-1)*math.Log(stagger) - lags/stagger - math.Log(k+decay*stagger) - decay*first
}

// contentOffers is the share of sweeps in which a content bundle may take on a source.
const contentOffers = 0.15

// openWindow sets the law of a chain's sources for one sweep, during which
// their number may take one of two adjacent values.
func (b *bundle) openWindow(l int) {
	m, f, ln := b.model, b.field, &b.lanes[l]
	k, rate := len(ln.sources), float64(f.Rate[l])
	fewest := k - b.rng.IntN(2)
	birth, open := 0.0, false
	if !b.content || b.rng.Float64() < contentOffers {
		birth, open = m.logBirth(fewest)
	}
	if !open {
		f.Fewer[l], f.More[l] = 0, 0
	} else {
		f.Fewer[l], f.More[l] = float32(fewest-k), float32(fewest+1-k)
	}
	if !open && k == 1 && !m.pinned() { // a lone source needs no origin
		f.Ceiling[l], f.Pull[l], f.Birth[l] = kernel.Never, float32(-rate/m.horizon), 0
		return
	}
	odds := chanceTogether / (1 - chanceTogether)
	if k > 1 || m.horizon < math.Inf(1) {
		odds *= math.Exp(b.logStarts(l, true, rate) - b.logStarts(l, false, rate))
	}
	ln.together = b.rng.Float64()*(1+odds) < odds
	stagger := m.stagger(ln.together, rate)
	origin := m.elapsed/m.unit + stagger
	if !m.pinned() {
		first, _ := b.firstAge(l)
		origin = first + b.rng.ExpFloat64()/(float64(k)/stagger+rate/m.horizon)
	}
	f.Ceiling[l], f.Pull[l] = float32(origin), float32(1/stagger)
	f.Birth[l] = float32(birth + b.bonus - math.Log(stagger*rate) - origin/stagger)
}

// logBirth is the log prior odds of a given set of k+1 sources against one of
// k, if a chain may pass between the two.
//
// Where there are known to be several sources, chains may still take on one more.
// Such states are not counted, but they let a source move to a distant place.
func (m *model) logBirth(k int) (odds float64, open bool) {
	switch fixed := m.p.Sources; {
	case k < max(fixed, 1) || k >= m.g.Len():
		return 0, false
	case fixed == 0:
		return m.prior.LogAnother(k), true
	case k > fixed:
		return -20, true
	}
	return -math.Log(float64(len(m.cases))), m.p.Sources > 1
}
