package supnorm

import (
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/number"
)

// proof describes how the search's boxes and the ends cover the domain. It needs the lock.
func (r *run) proof(boxes search.Proof) certificate.Proof {
	if r.recorder == nil {
		return certificate.Proof{Method: certificate.None}
	}
	if e := r.unbounded; e != nil {
		from := e.at(e.station)
		ray := &certificate.Ray{From: number.FormatRat(from), Direction: e.direction, Precision: r.tailPrecision(from)}
		return certificate.Proof{Method: certificate.Growth, Ray: ray}
	}
	proof := certificate.Proof{Method: certificate.Subdivision, Settings: boxes.Settings}
	proof.Work.Closed = nonNegative(boxes.Closed).Text('x', -1)
	proof.Work.Bounded = nonNegative(boxes.Bounded).Text('x', -1)
	slices.SortFunc(boxes.Trees, func(a, b search.Tree) int {
		order, _ := a.Sides[0].Lo.Cmp(*b.Sides[0].Lo)
		return order
	})
	for i, box := range boxes.Trees {
		if proof.Parts = append(proof.Parts, certificate.Part{Tree: box.Tree}); i > 0 {
			proof.Cuts = append(proof.Cuts, box.Sides[0].Lo.String())
		}
	}
	for _, e := range r.ends {
		from := e.at(e.station)
		cut, part := number.FormatRat(from), certificate.Part{Precision: r.tailPrecision(from)}
		if e.direction < 0 {
			proof.Cuts, proof.Parts = slices.Insert(proof.Cuts, 0, cut), slices.Insert(proof.Parts, 0, part)
		} else {
			proof.Cuts, proof.Parts = append(proof.Cuts, cut), append(proof.Parts, part)
		}
	}
	return proof
}
