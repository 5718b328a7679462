package posterior

import "math"

// fit sums what a bundle's chains have found besides the sources.
type fit struct {
	weight                    float64
	first, recovery, lag      float64 // in mean delays of a typical edge
	rate                      float64 // on the kernel's clock
	reporting, latent, waning float64
	spent                     float64 // waning, with most of the border faded

	heeding []float64 // log likelihood ratios of states, for attention
	hedge   hedge     // what was made of all this

	ages []float64 // by site, in mean delays
}

func (t *fit) add(b *bundle, l int, weight float64) {
	ln := &b.lanes[l]
	rate := 1 / b.meanDelay(l)
	first, _ := b.firstAge(l)
	t.weight += weight
	t.rate += weight * rate
	t.first += weight * first * rate
	t.recovery += weight * float64(b.field.Recovery[l]) / rate
	t.lag += weight * rate * math.Exp(-ln.prompt)
	t.reporting += weight * min(ln.reporting, 1)
	if ln.wanes() {
		t.waning += weight
		if b.model.paced && b.unfaded(l) < spentBelow {
			t.spent += weight
		}
	} else if ln.latent() {
		t.latent += weight
	}
}

func (t *fit) addAges(b *bundle) {
	if t.ages == nil {
		t.ages = make([]float64, len(b.field.Nodes))
	}
	for v := range b.field.Nodes {
		for l, age := range b.field.Nodes[v].Age {
			t.ages[v] += float64(age * b.field.Rate[l])
		}
	}
}

// meanFit averages the bundles' sums. The ages are left in proportion.
func meanFit(bundles []*bundle) fit {
	mean := fit{ages: make([]float64, len(bundles[0].field.Nodes))}
	for _, b := range bundles {
		mean.weight += b.fit.weight
	}
	for _, b := range bundles {
		t, share := &b.fit, 1/max(mean.weight, math.SmallestNonzeroFloat32)
		mean.heeding = append(mean.heeding, t.heeding...)
		mean.first += share * t.first
		mean.recovery += share * t.recovery
		mean.lag += share * t.lag
		mean.rate += share * t.rate
		mean.reporting += share * t.reporting
		mean.waning += share * t.waning
		mean.spent += share * t.spent
		mean.latent += share * t.latent
		for v, age := range t.ages {
			mean.ages[v] += age
		}
	}
	return mean
}
