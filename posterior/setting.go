package posterior

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/evidence"
	"github.com/wellspring-net/wellspring/graph"
	"github.com/wellspring-net/wellspring/spread"
)

// setting is what the options and the evidence say about the model. A zero
// number is one that is not known.
type setting struct {
	model spread.Model // Auto averages SI, a latent period and waning

	// rate is that of an edge of weight 1 at its most infectious, and turn is
	// the rate times the age at which that begins, or in a cascade ends. Rounds,
	// cascades and delays of a given spread are all put in these terms.
	rate, turn        float64
	recovery, elapsed float64

	reporting      float64 // the chance that a case is listed
	unwatched      bool    // unlisted nodes are unknown
	judgedComplete bool    // reporting is 1 because the cases leave no room for less

	narrowed bool // the chains have chosen SI from among the models

	timed         int // how many reached nodes have a time
	first, latest float64
	asOf          *float64
	senders       bool
}

// surest caps the chance of a round or a cascade, where the stand-in would freeze.
const surest = 0.9

func newSetting(p *estimate.Problem) (setting, error) {
	s := setting{
		model: p.Model, rate: p.Rate, recovery: p.Recovery, elapsed: p.Elapsed,
		reporting: p.Reporting, unwatched: p.Unlisted == estimate.UnlistedUnknown,
		senders: slices.ContainsFunc(p.Evidence.Observations, func(o evidence.Observation) bool { return o.HasFrom }),
	}
	s.timed, s.first, s.latest = p.Evidence.TimeRange()
	if s.timed > 0 {
		s.asOf = p.AsOf
	}
	if p.Unlisted == "" && p.Reporting == 0 && p.Evidence.MostlyTimed() {
		s.unwatched = true
	}
	if p.Unlisted == estimate.UnlistedHealthy {
		s.reporting = cmp.Or(s.reporting, 1)
	}
	recovered := slices.ContainsFunc(p.Evidence.Observations, func(o evidence.Observation) bool { return o.State == evidence.Recovered })
	if s.model == spread.Auto && (recovered || p.Recovery > 0) {
		s.model = spread.SIR
	}
	s.convertRate(p)
	return s, s.check(p)
}

// convertRate matches the mean and the spread of the time to cross an edge.
func (s *setting) convertRate(p *estimate.Problem) {
	chance := min(p.Rate, surest)
	switch {
	case s.model == spread.IC:
		s.rate, s.elapsed, s.turn = 0, 0, -math.Log1p(-chance)
		if p.Rate == 0 && p.Network.WeightKind() == graph.Probability {
			s.turn = 1
		}
	case s.model == spread.Rounds && chance > 0:
		s.rate, s.turn = chance/math.Sqrt(1-chance), 1/math.Sqrt(1-chance)-1
	case p.DelayMean > 0 && p.DelaySpread > 0 && p.DelaySpread < p.DelayMean && s.model == spread.Auto:
		spread := max(p.DelaySpread, p.DelayMean/3)
		s.rate, s.turn = 1/spread, p.DelayMean/spread-1
	case p.DelayMean > 0:
		s.rate = 1 / p.DelayMean
	}
}

func (s *setting) check(p *estimate.Problem) error {
	switch {
	case p.Recovery > 0 && s.model != spread.SIR:
		return fmt.Errorf("model %s has no rate of recovery; drop --recovery, or pass --model sir", s.model)
	case p.Rate > 0 && p.DelayMean > 0:
		return errors.New("--rate and --delay-mean both set the speed of an edge; give one of them")
	case p.DelaySpread > 0 && p.DelayMean == 0:
		return errors.New("with a snapshot, --delay-spread needs --delay-mean")
	case s.unwatched && p.Reporting > 0:
		return errors.New("--reporting describes unlisted nodes, which --unlisted unknown sets aside; give one of them")
	case s.asOf != nil && *s.asOf < s.latest:
		return errors.New("--as-of is before the latest time in the evidence; raise it, or leave out the later reports")
	case s.timed > 0 && s.elapsed > 0 && s.elapsed < s.latest-s.first+s.sinceLatest():
		return errors.New("--elapsed is shorter than the time that the evidence covers; raise it, or drop it")
	}
	return nil
}

// sinceLatest is the time from the latest report to the snapshot, if known.
func (s *setting) sinceLatest() float64 {
	if s.asOf == nil {
		return 0
	}
	return *s.asOf - s.latest
}

// clocked reports whether the scale of time affects the answer. One rate or
// duration alone only names the unit.
func (s *setting) clocked() bool {
	known := 0
	for _, value := range []float64{s.rate, s.recovery, s.elapsed} {
		if value > 0 {
			known++
		}
	}
	return known > 1 || s.timed > 0
}

// phased reports whether the rate of a node may change with its age.
func (s *setting) phased() bool { return s.model != spread.SI && s.model != spread.SIR }

func (s *setting) recovers() bool { return s.model == spread.SIR }

// hidden reports whether an unlisted node may be infected.
func (s *setting) hidden() bool { return s.unwatched || s.reporting < 1 }

func (s *setting) infersReporting() bool { return s.reporting == 0 && !s.unwatched }
