package main

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/wellspring-net/wellspring"
	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/evidence"
	"github.com/wellspring-net/wellspring/graph"
	"github.com/wellspring-net/wellspring/internal/random"
	"github.com/wellspring-net/wellspring/spread"
)

// locate times one call to the library, on one thread unless told otherwise.
func (b *bench) locate(ctx context.Context, network *graph.Network, seen *evidence.Evidence, options wellspring.Options) timing {
	options.Threads, options.Seed = max(options.Threads, 1), seed
	return b.time(ctx, b.limit, func(ctx context.Context) error {
		_, err := wellspring.Locate(ctx, network, seen, options)
		return err
	})
}

// sizes drops the last and largest size from a quick run.
func (b *bench) sizes(all ...int) []int { return either(b.quick, all[:len(all)-1], all) }

func headerOf(first string, sizes []int) []string {
	header := []string{first, "network"}
	for _, size := range sizes {
		header = append(header, strconv.Itoa(size))
	}
	return header
}

func (b *bench) snapshots() section {
	s := b.methodTable(true, b.shapes, b.sizes(10, 100, 1000, 10_000))
	s.name, s.title = "snapshot", "Snapshot methods, by number infected"
	s.note = fmt.Sprintf("One call to Locate with default options, on one thread and networks of %d nodes. %s", b.nodes(), shapesNote)
	return s
}

func (b *bench) arrivals() section {
	s := b.methodTable(false, b.observed, b.sizes(10, 100, 1000))
	s.name, s.title = "arrival", "Methods for times and counts, by number of observers"
	s.note = fmt.Sprintf("One call to Locate with default options, on one thread. Observers name their senders, on networks of %d nodes.", observedNodes)
	return s
}

func (b *bench) methodTable(snapshots bool, shapes []shape, sizes []int) section {
	s := section{header: headerOf("method", sizes)}
	for _, m := range wellspring.Methods() {
		if (m.Evidence == estimate.Snapshot) != snapshots {
			continue
		}
		for _, shape := range shapes {
			s.add(func(ctx context.Context) []string {
				return growing(sizes, func(size int) timing {
					return b.locate(ctx, shape.network(), evidenceFor(m, shape.network(), size), wellspring.Options{Method: m.Name})
				})
			}, m.Name, shape.name)
		}
	}
	return s
}

func (b *bench) posteriors() section {
	sizes := b.sizes(50, 500, 5000)
	s := section{
		name: "posterior", title: "The posterior's variants, by number infected", header: headerOf("variant", sizes),
		note: "The mean of one call to Locate on one thread, over 40, 4 or 1 outbreaks of the kind that the variant is told to expect.",
	}
	for _, variant := range []struct {
		name    string
		process spread.Process
		sources int
		hidden  float64
		told    wellspring.Options
	}{
		{"nothing known", spread.Process{}, 1, 0, wellspring.Options{}},
		{"si", spread.Process{}, 1, 0, wellspring.Options{Model: spread.SI, Sources: 1, Reporting: 1}},
		{"si with tree", spread.Process{}, 1, 0, wellspring.Options{Model: spread.SI, Sources: 1, Reporting: 1, Tree: true}},
		{"rounds", spread.Process{Model: spread.Rounds}, 1, 0, wellspring.Options{Model: spread.Rounds, Sources: 1, Reporting: 1}},
		{"sir", spread.Process{Model: spread.SIR, Recovery: 0.1}, 1, 0, wellspring.Options{Model: spread.SIR, Sources: 1, Reporting: 1}},
		{"30% hidden", spread.Process{}, 1, 0.3, wellspring.Options{Model: spread.SI, Sources: 1, Reporting: 0.7}},
		{"three sources", spread.Process{}, 3, 0, wellspring.Options{Model: spread.SI, Sources: 3, Reporting: 1}},
	} {
		for _, shape := range []shape{b.shapes[0], b.shapes[2]} {
			s.add(func(ctx context.Context) []string {
				return growing(sizes, func(size int) timing {
					process := variant.process
					process.Size = size
					return meanOf(either(b.quick, 1, max(2000/size, 1)), func(draw uint64) timing {
						seen := outbreak(shape.network(), process, variant.sources, draw).Snapshot(random.New(seed), spread.Survey{Hidden: variant.hidden})
						return b.locate(ctx, shape.network(), seen, variant.told)
					})
				})
			}, variant.name, shape.name)
		}
	}
	return s
}

func (b *bench) threads() section {
	s := section{
		name: "threads", title: "Two threads against one", header: []string{"method", "infected or observers", "two", "one", "gain"},
		note: "One call to Locate on the lattice, at the first size that takes one thread 30 ms, or the last that it finishes.",
	}
	const longEnough = 30 * time.Millisecond
	for _, m := range wellspring.Methods() {
		s.add(func(ctx context.Context) []string {
			network, sizes := b.observed[1].network(), []int{20, 200, 2000}
			if m.Evidence == estimate.Snapshot {
				network, sizes = b.shapes[1].network(), b.sizes(15, 20, 100, 300, 1000, 3000, 10_000)
			}
			one, size := notRun, sizes[0]
			for _, next := range sizes {
				t := b.locate(ctx, network, evidenceFor(m, network, next), wellspring.Options{Method: m.Name})
				if t.instead != "" {
					break
				}
				if one, size = t, next; t.time >= longEnough {
					break
				}
			}
			two := b.locate(ctx, network, evidenceFor(m, network, size), wellspring.Options{Method: m.Name, Threads: 2})
			return append([]string{strconv.Itoa(size)}, compared(two, one)...)
		}, m.Name)
	}
	return s
}
