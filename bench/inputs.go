package main

import (
	"math"
	"sync"

	"github.com/wellspring-net/wellspring/estimate"
	"github.com/wellspring-net/wellspring/evidence"
	"github.com/wellspring-net/wellspring/generate"
	"github.com/wellspring-net/wellspring/graph"
	"github.com/wellspring-net/wellspring/internal/random"
	"github.com/wellspring-net/wellspring/spread"
)

const seed = 1

// shape is a kind of network, built when it is first needed.
type shape struct {
	name    string
	network func() *graph.Network
}

func newShape(name string, edges func() (*graph.EdgeList, error)) shape {
	return shape{name, sync.OnceValue(func() *graph.Network { return graph.Numbered(must(edges()).Build()) })}
}

func shapes(nodes int) []shape {
	side := int(math.Sqrt(float64(nodes)))
	const group = 1000
	return []shape{
		newShape("tree-like", func() (*graph.EdgeList, error) { return treeLike(nodes), nil }),
		newShape("lattice", func() (*graph.EdgeList, error) { return generate.Lattice([]int{side, side}, true) }),
		newShape("scale-free", func() (*graph.EdgeList, error) { return generate.BarabasiAlbert(nodes, 3*nodes, seed) }),
		newShape("communities", func() (*graph.EdgeList, error) {
			return generate.Planted(generate.Communities{Groups: nodes / group, Size: group, Inside: 20.0 / group, Between: 0.5 / float64(nodes)}, seed)
		}),
	}
}

const shapesNote = "The tree-like network has 1.3 edges for each node and short cycles, like a power grid. The lattice is square, the scale-free network has a mean degree of 6, and the communities have 1,000 nodes of mean degree 20."

// treeLike is a random tree, with an edge from every third node to where a
// short walk from it ends.
func treeLike(nodes int) *graph.EdgeList {
	const walk = 12
	list := must(generate.RandomTree(nodes, seed))
	tree, rng := list.Build(), random.New(seed)
	for v := int32(0); int(v) < nodes; v += 3 {
		end := v
		for range walk {
			end = tree.Out(end)[rng.IntN(tree.Degree(end))]
		}
		list.Add(v, end)
	}
	return list
}

// outbreak runs a process from random sources until it has reached Size nodes,
// if it has a size.
func outbreak(network *graph.Network, process spread.Process, sources int, draw ...uint64) *spread.Outbreak {
	simulator, rng := must(spread.NewSimulator(network.Graph, process)), random.New(seed, draw...)
	for {
		var from []int32
		for range sources {
			from = append(from, rng.Int32N(int32(network.Len())))
		}
		if o := simulator.Run(rng, from, nil); len(o.Infections) >= process.Size {
			return o
		}
	}
}

// snapshotOf returns a complete snapshot of a continuous-time spread from one source.
func snapshotOf(network *graph.Network, size int) *evidence.Evidence {
	return outbreak(network, spread.Process{Size: size}, 1).Snapshot(nil, spread.Survey{})
}

// reports returns the times and senders of random observers of one
// spread over half of the network.
func reports(network *graph.Network, observers int) *evidence.Evidence {
	o, rng := outbreak(network, spread.Process{Delay: spread.Gaussian, Size: network.Len() / 2}, 1), random.New(seed)
	var watching []int32
	for _, i := range rng.Perm(len(o.Infections) - 1)[:observers] {
		watching = append(watching, o.Infections[i+1].Node)
	}
	return o.Observe(rng, watching, spread.Watch{Senders: true})
}

// counts returns outbreak sizes that are larger where the spread came earlier.
func counts(network *graph.Network, observers int) *evidence.Evidence {
	seen := reports(network, observers)
	for i, report := range seen.Observations {
		seen.Observations[i] = evidence.Observation{Node: report.Node, Count: 1000 / report.Time, HasCount: true}
	}
	return seen
}

// evidenceFor returns what a method needs, with so many infected or observers.
func evidenceFor(m estimate.Method, network *graph.Network, size int) *evidence.Evidence {
	switch m.Evidence {
	case estimate.Snapshot:
		return snapshotOf(network, size)
	case estimate.Counts:
		return counts(network, size)
	}
	return reports(network, size)
}

// must is for inputs that the benchmark itself fixes, whose failure is a bug.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
