package main

import (
	"fmt"
	"io"

	"github.com/minwidth/minwidth/certificate/crossing"
)

// writePlane gives the margin of a map of the plane, and the figures that prove it.
func (b *crossingBoxes) writePlane(w io.Writer, margin string) {
	if c := b.Chords; c != nil {
		writeRow(w, "margin", margin+" in the sup norm: for any closer continuous f and any continuous h,")
		writeRow(w, "", "the map (f,h) sends the two ends c+u and c-u of some chord to one point")
		writeRow(w, "chords", "in "+describeEllipse(c.Ellipse)+";")
		writeRow(w, "", "c lies within "+oneLine(c.Share)+" of those radii, and u spans the rest")
		writeRow(w, "method", fmt.Sprintf("T(c+u)-T(c-u) has the odd winding number %d as c goes round", c.Winding))
		return
	}
	writeRow(w, "margin", margin+" in the sup norm: any closer continuous map winds as the target does")
	for _, loop := range b.Loops {
		writeRow(w, "loop", describeEllipse(loop.Ellipse)+",")
		around := describePair(loop.Around)
		writeRow(w, "", fmt.Sprintf("whose image has winding number %d round %s", loop.Winding, around))
	}
	if len(b.Loops) == 1 {
		writeRow(w, "method", "no simple closed curve winds more than once")
	} else {
		writeRow(w, "method", "the target folds, and an injective map keeps one orientation")
	}
}

func describeEllipse(e crossing.Ellipse) string {
	return "the ellipse with centre " + describePair(e.Center) + " and radii " + describePair(e.Radii)
}

func describePair(pair [2]string) string { return oneLine("(" + pair[0] + ", " + pair[1] + ")") }
