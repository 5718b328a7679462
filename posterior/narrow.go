package posterior

import (
	"context"

	"github.com/wellspring-net/wellspring/spread"
)

const (
	// From this many cases, chains pass between models more slowly than between
	// sources, and averaging over them would use up the budget.
	manyCases  = 400
	pilotShare = 0.12 // of the budget
	decisive   = 0.55 // the chance of a latent period, or of waning, that keeps it in
)

// narrow makes a short run, and returns the model without whatever that gives
// no reason to keep: a rate that changes with age, and further sources.
func (m *model) narrow(ctx context.Context) (*model, error) {
	openShape, openCount := m.model == spread.Auto && m.turn == 0, m.p.Sources == 0 && !m.unknowns()
	if len(m.cases) < manyCases || !openShape && !openCount || m.saysNothing() {
		return m, nil
	}
	pilot, short, rest := *m, *m.p, *m.p
	pilot.p, short.Effort, rest.Effort = &short, pilotShare*m.p.Effort, (1-pilotShare)*m.p.Effort
	b, found, err := pilot.sample(ctx)
	if err != nil {
		return nil, err
	}
	s := m.setting
	s.thresholds = found.chanceOfThresholds()
	if s.narrowed = true; openShape && max(found.latent, found.waning) < decisive {
		s.model = spread.SI
	}
	if openCount && b.LikeliestCount() == len(m.origins) {
		rest.Sources = len(m.origins)
	}
	return newModel(&rest, s, *m.survey)
}
