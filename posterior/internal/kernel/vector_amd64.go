//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func vectorForms() (forms []form) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		forms = append(forms, assembled("avx512", sweepAVX512, measureAVX512, markAVX512))
	}
	if cpu.X86.HasAVX2 {
		forms = append(forms, assembled("avx2", sweepAVX2, measureAVX2, markAVX2))
	}
	return forms
}

func assembled(
	name string,
	sweep func(int, *Params, []Node, []Site, []Arc, []Vec, []Visit),
	measure func(int, *Params, []Node, []Site, []Arc, int, *Totals),
	mark func([]Node, []uint16),
) form {
	return form{
		name: name,
		sweep: func(f *Field, visits []Visit) {
			sweep(f.variant, &f.Params, f.Nodes, f.Sites, f.Arcs, f.scratch, visits)
		},
		measure: func(f *Field, first, end int, t *Totals) {
			measure(f.variant, &f.Params, f.Nodes, f.Sites[:end], f.Arcs, first, t)
		},
		mark: mark,
	}
}

func sweepAVX2(variant int, p *Params, nodes []Node, sites []Site, arcs []Arc, scratch []Vec, visits []Visit)
func measureAVX2(variant int, p *Params, nodes []Node, sites []Site, arcs []Arc, first int, t *Totals)
func markAVX2(nodes []Node, marks []uint16)

func sweepAVX512(variant int, p *Params, nodes []Node, sites []Site, arcs []Arc, scratch []Vec, visits []Visit)
func measureAVX512(variant int, p *Params, nodes []Node, sites []Site, arcs []Arc, first int, t *Totals)
func markAVX512(nodes []Node, marks []uint16)
