package posterior

import (
	"math"

	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
	"github.com/wellspring-net/wellspring/spread"
)

// From this many sites, a snapshot says enough to choose a model by.
const manySites = 40

// narrow goes on with plain SI, which is sampled twice as quickly, if the chains
// have found neither a latent period nor waning likelier than they were beforehand.
func (m *model) narrow(bundles []*bundle, sweeps int) {
	if !m.choosesPhases() || len(m.sites) < manySites {
		return
	}
	// Early on, the chains' shares are mostly noise. With many cases they pass
	// between models too slowly to average them, so another must be well ahead.
	// Among hubs, the spread is too brief to show waning even then.
	noise, lead := 2/math.Sqrt(float64(sweeps)), min(max(float64(len(m.cases)-100)/1500, 0), 0.5)
	if found := meanFit(bundles); found.latent > chanceLatent+lead/2 || found.waning+noise > chanceWaning+chanceBoth+lead/m.brisk() {
		return
	}
	m.model, m.narrowed = spread.SI, true
	m.features &^= kernel.Phases
	for _, b := range bundles {
		b.holdSteady()
	}
}
