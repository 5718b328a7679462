package posterior

import (
	"fmt"
	"math"

	"github.com/wellspring-net/wellspring/spread"
)

// assumptions says in words what the answer rests on. found is nil if nothing was sampled.
func (m *model) assumptions(found *fit) []string {
	said := []string{m.describeModel(found), m.describeUnlisted(found)}
	if found != nil {
		said = append(said, found.hedge.describe()...)
	}
	switch k := m.p.Sources; {
	case k == 0:
		said = append(said, "The number of sources was inferred, leaning towards one.")
	case k == 1:
		said = append(said, "There is one source.")
	default:
		said = append(said, fmt.Sprintf("There are %d sources.", k))
	}
	if m.narrowed {
		said = append(said, "The evidence did not favour a latent period or waning enough to keep those models.")
	}
	if m.p.Prior != nil {
		said = append(said, "Suspects were weighed by the given prior.")
	}
	if m.timed > 0 && m.asOf == nil {
		said = append(said, "A reported time may lag its infection, and the states were seen at some time after the latest one.")
	} else if m.timed > 0 {
		said = append(said, "A reported time may lag its infection, and the states were seen at the --as-of time.")
	}
	if m.p.Tree && !m.hasClock() {
		said = append(said, "Times count from the first infection, in mean delays of an edge.")
	}
	return said
}

func (m *model) describeModel(found *fit) string {
	const delays = "Each edge passes the spread on after a random delay"
	switch {
	case m.model == spread.SIR:
		return delays + ", unless its sender has recovered (model sir)."
	case m.model == spread.IC && found == nil:
		return "Each case has one chance, in the next round, to infect each neighbour (model ic)."
	case m.model == spread.IC:
		return "Each case has one brief chance to infect each neighbour (model ic, in a continuous-time form that does not count rounds)."
	case m.model == spread.Rounds && found == nil:
		return "In every round, each case may infect each neighbour (model rounds)."
	case m.inRounds():
		return "A case passes the spread on only after a wait, and nobody recovers (model rounds, in a continuous-time form)."
	case m.model == spread.Auto && found != nil:
		return fmt.Sprintf("%s. The answer averages three models: a case is always infectious (si, %.0f%%), only after a wait (rounds, %.0f%%), or only briefly (ic, %.0f%%).", delays, 100*math.Abs(1-found.latent-found.waning), 100*found.latent, 100*found.waning)
	}
	return delays + ", and nobody recovers (model si)."
}

func (h hedge) describe() (said []string) {
	const worthSaying = 0.05
	if h.stalled >= worthSaying {
		said = append(said, fmt.Sprintf("The spread may have stalled, which would hide where it began, so %.0f%% of the probability is shared evenly among the cases.", 100*h.stalled))
	}
	if h.thresholds >= worthSaying {
		said = append(said, fmt.Sprintf("Well-connected nodes seem to have resisted the spread, as under linear thresholds, so %.0f%% of the probability is shared among the cases by their degree.", 100*h.thresholds))
	}
	return said
}

func (m *model) describeUnlisted(found *fit) string {
	switch {
	case m.unwatched:
		return "Nodes that are not listed are unknown."
	case m.judgedComplete:
		return "Nodes that are not listed are healthy: the cases hang together too well to suggest that any were missed."
	case m.reporting == 1:
		return "Nodes that are not listed are healthy."
	case m.reporting > 0:
		return fmt.Sprintf("Nodes that are not listed are healthy or unreported cases; %.3g%% of cases are listed.", 100*m.reporting)
	case found == nil:
		return "Nodes that are not listed are healthy or unreported cases."
	}
	return fmt.Sprintf("Nodes that are not listed are healthy or unreported cases; an estimated %.0f%% of cases are listed.", 100*found.reporting)
}

// hasClock reports whether anything ties the model's time to the user's.
func (m *model) hasClock() bool { return m.timed > 0 || m.rate > 0 || m.recovery > 0 || m.elapsed > 0 }

// delay is the mean time to cross a typical edge on the user's clock, or 1 if there is none.
func (m *model) delay(found *fit) float64 {
	switch {
	case m.clocked():
		return m.unit / found.rate
	case m.rate > 0:
		return (1 + m.turn) / (m.rate * m.typicalRate)
	case m.elapsed > 0:
		return m.elapsed / found.first
	case m.recovery > 0:
		return found.recovery / m.recovery
	}
	return 1
}

// fitted returns the posterior means of what was inferred.
func (m *model) fitted(found *fit) map[string]float64 {
	delay := m.delay(found)
	fitted := map[string]float64{"elapsed_time": found.first * delay, "edge_delay_time": delay}
	if m.model == spread.SIR {
		fitted["recovery_rate"] = found.recovery / delay
	}
	if m.timed > 0 {
		fitted["report_lag_time"] = found.lag * delay
	}
	if m.infersReporting() {
		fitted["reporting"] = found.reporting
	}
	if m.model == spread.Auto || m.narrowed {
		fitted["rounds_probability"], fitted["cascade_probability"] = found.latent, found.waning
	}
	if m.p.Model == spread.Auto && m.timed == 0 && !m.recovers() {
		fitted["threshold_probability"] = found.hedge.thresholds
	}
	return fitted
}
