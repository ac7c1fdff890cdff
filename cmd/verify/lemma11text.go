package main

import (
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

func (a *lemma11Answer) writeText(w io.Writer) {
	maps := crossing.Maps(a.Outputs, a.Width)
	switch {
	case a.Crossing == nil:
		fmt.Fprintf(w, "%s: whether some %s gets arbitrarily close to the target on %s\n", a.Verdict, maps, a.Domain)
	case a.Verdict == supnorm.Proved:
		fmt.Fprintf(w, "%s: no %s is closer than %s to the target on %s\n", a.Verdict, maps, a.Margin, a.Domain)
	default:
		fmt.Fprintf(w, "%s: whether the network sends two inputs in %s to one point\n", a.Verdict, a.Domain)
	}
	writeRow(w, "target", fmt.Sprintf("%s, from R^%d to R^%d", a.Target, a.Inputs, a.Outputs))
	if a.paperFacts != nil {
		a.writePaper(w)
	} else if a.Crossing != nil && a.obstruction.Claim.Width > 0 {
		a.Crossing.writePlane(w, a.Margin)
	} else if a.Crossing != nil {
		a.writeCrossing(w)
	}
	if a.Collision != nil {
		writeRow(w, "collision", "network(s) = network(t) for some")
		a.Collision.write(w)
	}
	writeRow(w, "certificate", a.Certificate)
	writeRow(w, "stopped", a.Reason)
	if a.Crossing != nil {
		activation := "an injective"
		if a.obstruction.Claim.Width > 0 {
			activation = "a monotone"
		}
		fmt.Fprintf(w, "No network of width %d or less with %s activation gets closer than %s, at any depth.\n",
			a.Width, activation, a.Margin)
	}
}

func (a *lemma11Answer) writeCrossing(w io.Writer) {
	near := roughly(a.obstruction.Near)
	writeRow(w, "crossing", "near s = "+near[0]+" and t = "+near[1])
	writeRow(w, "margin", a.Margin+" in the sup norm: any closer continuous map f has f(s) = f(t) for some")
	a.Crossing.write(w)
	method := "Poincaré-Miranda, after a linear change of coordinates"
	if a.Crossing.Method == crossing.ByWinding {
		method = fmt.Sprintf("T(s)-T(t) has winding number %d round the edge of that box", a.Crossing.Winding)
	}
	writeRow(w, "method", method)
}

func (a *lemma11Answer) writePaper(w io.Writer) {
	r := a.result
	arcs := describeBox(a.Crossing.First) + " ∪ " + describeBox(a.Crossing.Second)
	if a.Inputs > 1 {
		arcs = power("("+arcs+")", a.Inputs)
	}
	writeRow(w, "(1) holds", "g maps exactly "+arcs+" into the closed unit cube")
	for k, product := range r.Products {
		writeRow(w, fmt.Sprintf("(%d) holds", k+2), "every product is at most "+product.RatString())
	}
	writeRow(w, "paper", fmt.Sprintf("M = %s, and Appendix B.1 covers distances below eps = %s", a.M, a.PaperEps))
	writeRow(w, "margin", a.Margin+" in the sup norm: the signs of (6) survive any smaller continuous change")
	if !a.Sharp {
		writeRow(w, "sharp", "checked only when n = 2m")
		return
	}
	var vertices, times []string
	for i, v := range r.Escape.Vertices {
		x := v[1].RatString()
		if i == 0 {
			x += "+d"
		}
		vertices, times = append(vertices, "("+x+","+v[2].RatString()+")"), append(times, number.FormatDecimal(v[0]))
	}
	writeRow(w, "sharp", "the polygon "+strings.Join(vertices, " ")+" at t = "+strings.Join(times, ", "))
	writeRow(w, "", fmt.Sprintf("is injective and within %s+d, for every d in (0,%s]", a.Margin, r.Escape.MaxShift.RatString()))
	if a.Inputs > 1 {
		writeRow(w, "", "and so is the map with a copy of it for each input")
	}
}

func (b *crossingBoxes) write(w io.Writer) {
	writeRow(w, "", "s in "+describeBox(b.First))
	writeRow(w, "", "t in "+describeBox(b.Second))
}

func describeBox(box crossing.Box) string {
	sides := make([]string, len(box))
	for i, side := range box {
		sides[i] = oneLine("[" + side[0] + "," + side[1] + "]")
	}
	return strings.Join(sides, "x")
}

func power(set string, exponent int) string {
	if exponent == 1 {
		return set
	}
	return set + "^" + strconv.Itoa(exponent)
}

// roughly writes two estimated points, to about six digits of the distance between them.
func roughly(points [2][]float64) (written [2]string) {
	blur := 0.0
	for i, x := range points[0] {
		blur = max(blur, 1e-6*math.Abs(x-points[1][i]))
	}
	for k, point := range points {
		coordinates := make([]string, len(point))
		for i, x := range point {
			coordinates[i] = number.FormatDecimal(number.ShortestDecimal(new(big.Rat).SetFloat64(x-blur), new(big.Rat).SetFloat64(x+blur)))
		}
		if written[k] = strings.Join(coordinates, ", "); len(point) > 1 {
			written[k] = "(" + written[k] + ")"
		}
	}
	return written
}
