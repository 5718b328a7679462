package posterior

import (
	"math"

	"github.com/wellspring-net/wellspring/posterior/internal/kernel"
	"github.com/wellspring-net/wellspring/spread"
)

// From this many sites, a snapshot says enough to choose a model by, and
// chains pass between models more slowly than between sources.
const manySites = 40

// narrow goes on with plain SI, which is sampled twice as quickly, if the chains
// have found neither a latent period nor waning likelier than they were beforehand.
func (m *model) narrow(bundles []*bundle, sweeps int) {
	if !m.choosesPhases() || len(m.sites) < manySites {
		return
	}
	// Early on, the chains' shares are mostly noise.
	found, noise := meanFit(bundles), 2/math.Sqrt(float64(sweeps))
	if found.latent > chanceLatent || found.waning+noise > chanceWaning+chanceBoth {
		return
	}
	m.model, m.narrowed = spread.SI, true
	m.features &^= kernel.Phases
	for _, b := range bundles {
		b.holdSteady()
	}
}
