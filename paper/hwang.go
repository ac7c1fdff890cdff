package paper

import (
	"context"
	"errors"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/piecewise"
)

// hwangClaims keeps m for the inputs and n for the outputs, which Hwang has the other way round.
func hwangClaims(s shared) []entry {
	const affineFails = "The activation must not be affine: such a one meets Condition 1, " +
		"and by the first check its networks stay 3/2 from the diffeomorphism x³+x on [0,2]. "
	const isotopy = "isotopy"
	flow := design{swirl, "leakyrelu", 2, "0.1"}.by(isotopy)
	return []entry{{
		title: "Table 1", topic: "survey of width bounds", status: Cited,
		statement: "A survey of bounds on the minimum width for uniform approximation.",
		finding:   "The rows are only checked against each other. Those for STEP, FLOOR, UOE and polynomial activations are not checked at all.",
		checks:    []*check{s.widths},
	}, {
		title: "Theorem 7", topic: "universal widths, if σ is not affine", status: Repaired,
		statement: "From R^m to R^n, width max(2m+1, n) is universal for LeakyReLU, one more for ReLU, and two more for any continuous activation with Condition 1.",
		finding: affineFails + "Each case is built for a map from R² to R⁵, " +
			"at a width too small to keep both inputs beside the outputs, so outputs must overwrite inputs.",
		checks: []*check{
			s.affine,
			design{surface, "leakyrelu", 5, "0.2"}.by(overwriting),
			design{surface, "relu", 6, "0.2"}.by(overwriting),
			design{surface, "tanh", 7, "0.2"}.by(overwriting),
		},
	}, {
		title: "Theorem 8", topic: "diffeomorphisms, if σ is not affine", status: Repaired,
		statement: "Width d approximates every C² diffeomorphism of R^d for LeakyReLU, d+1 for ReLU, and d+2 for any continuous activation with Condition 1.",
		finding: affineFails + "Each case is built for a swirl of the plane, whose outputs both read both inputs, " +
			"with no room to keep the inputs beside them.",
		checks: []*check{
			s.affine, flow,
			design{swirl, "relu", 3, "0.1"}.by(isotopy),
			design{swirl, "leakyrelu", 2, "0.1"}.gainsNeuron(),
			design{swirl, "tanh", 4, "0.1"}.by(isotopy),
		},
	}, {
		title: "Lemma 9", topic: "diffeomorphisms, one coordinate at a time", status: Cited,
		statement: "Invertible affine maps and smooth changes of one coordinate, composed, approximate every C² diffeomorphism.",
		finding: "It is taken from Teshima et al., and only asserts existence. " +
			"The check builds one such composition, and is no test of the lemma.",
		checks: []*check{flow},
	}, {
		title: "Lemma 10", topic: "changes of one coordinate", status: Repaired,
		statement: "LeakyReLU networks of width d approximate every smooth, compactly supported diffeomorphism of R^d that moves one coordinate.",
		finding: "In (24) F should be τ, the slice after it should be at i/N and not 1/N, and the base case comes from Lemma 13. " +
			"The induction is carried out for one such change of coordinate, on a box.",
		argument: "The induction over slices, by Lemmas 13 and 14.",
		checks:   []*check{design{problem{"x;y+sin(2*x)*y^2/2", "[0,1]^2"}, "leakyrelu", 2, "0.02"}.by("Lemma 10")},
	}, {
		title: "Lemma 11", topic: "increasing functions at width 1", status: Repaired,
		statement: "LeakyReLU networks of width 1 approximate every continuous increasing function.",
		finding:   "Equation (35) divides by the slopes, so the polyline must be strictly increasing.",
		argument:  "Adding a tiny multiple of x makes a polyline strictly increasing, and such polylines are dense among increasing functions on a compact set.",
		checks: []*check{
			{subject: "equation (35), once for each corner of a polyline with slopes 2, 1/3, 5, 1/7, 1", run: bendPolyline},
			design{problem{"tanh(x)", "[-3,3]"}, "leakyrelu", 1, "0.01"}.by("Lemma 11"),
			design{problem{"hardtanh", "[-3,3]"}, "leakyrelu", 1, "0.01"}.by("Lemma 11"),
		},
	}, {
		title: "Corollary 12", topic: "LeakyReLU imitates increasing activations", status: OnInstances,
		statement: "At the same width, LeakyReLU approximates every network of a continuous increasing activation.",
		finding:   "Yang, Zhou and Zhou cite it as Corollary 11. The slopes in (4) should be positive, as they are in Lemma 11.",
		argument:  substitution,
		checks: []*check{
			design{saddle, "celu:1", 3, "0.1"}.convertsTo("leakyrelu"),
			design{saddle, "relu", 3, "0.2"}.convertsTo("leakyrelu"),
		},
	}, lemma13(), {
		title: "Lemma 14", topic: "rescaling a slice; one step is enough", status: Repaired,
		statement: "A network's last coordinate f can be multiplied by a positive b(x) on one slice, and left alone on the side where f ≤ 0.",
		finding: "(52) is undefined for a constant b, (55) should end in f(x) and not 0, and (59) should compare increments with ≥. The iteration is not needed: " +
			"for 1 ≤ b ≤ c and c > 1, let h be (c-b)/(c-1) times f on the slice; then c·LR_{1/c}(f-h) + h does it.",
		argument: "It is enough that f is continuous and strictly increasing in the last coordinate. Then h ≥ 0, so f-h ≤ 0 wherever f ≤ 0. Lemma 13 subtracts and adds h.",
		checks: []*check{
			identity("f-h on the slice, which is so ≥ 0", "f b c", "f-f*(c-b)/(c-1)", "f*(b-1)/(c-1)"),
			identity("the step on the slice", "f b c", "c*(f-f*(c-b)/(c-1))+f*(c-b)/(c-1)", "b*f"),
			identity("the step where f-h ≤ 0", "f h c", "c*((f-h)/c)+h", "f"),
		},
	}, {
		title: "Lemma 15", topic: "embeddings are dense", status: Cited,
		statement: "For n > 2m, smooth embeddings are dense among the continuous maps from the m-cube to R^n.",
		finding:   "This is Whitney's theorem, and only asserts existence. The check shows that n = 2m would not do.",
		checks:    []*check{s.marginOfG},
	}, {
		title: "Lemma 16", topic: "embeddings extend to diffeomorphisms", status: Cited,
		statement: "A smooth embedding of a cube is the standard inclusion followed by a diffeomorphism of the whole space.",
		finding:   "It is taken from Palais, and only asserts existence. The check illustrates it and is no test of it.",
		checks: []*check{
			identity("F(x,y) = (x, y+x²) takes (x,0) to the parabola; its second output after (x, y-x²)", "x y", "(y-x^2)+x^2", "y"),
		},
	}}
}

func lemma13() entry {
	// Equations (37) to (40) for y + LR_1/2(x), with y raised by the shift on the way.
	coupling := func(shift string) model {
		return layered(
			layer("[[1,0],[0,1]]", "[0,"+shift+"]", "leakyrelu:1/2"),
			layer("[[1,0],[1,1]]", "[0,0]", "leakyrelu:2"),
			layer("[[1,0],[0,1]]", "[0,-"+shift+"]", "identity"))
	}
	hinge := problem{"x;y+max(x,x/2)", "[-1,1]^2"}
	return entry{
		title: "Lemma 13", topic: "affine coupling flows", status: Repaired,
		statement: "LeakyReLU networks of width d approximate every composition of affine coupling flows of R^d.",
		finding: "(38) bends one coordinate only if the others are first shifted positive, which needs their bounds. (42) needs a slope other than 1. " +
			"(44) must shift the last coordinate positive before the logarithm, and add s and not log s.",
		argument: "Sums of hinges are dense, by Leshno et al., and Corollary 12 supplies the logarithm and the exponential.",
		checks: []*check{
			certifies("(37) to (40) for y + LR_1/2(x) on [-1,1]², with no shift", coupling("0"), hinge, sup{eps: "0.25", exceeded: true}),
			certifies("the same with y shifted by 2", coupling("2"), hinge, sup{exact: "0"}),
			evaluates("(44) less the flow (8), at s = 1, t = 0 and a last coordinate of 1", "exp(log(1)+log(1))-exp(1)*1", decimal("-1.71828")),
			design{problem{"x;exp(x/2)*y+x^2", "[0,1]^2"}, "leakyrelu", 2, "0.02"}.by("Lemma 13"),
		},
	}
}

func bendPolyline(context.Context) (string, error) {
	var knots []piecewise.Point
	for _, knot := range [][2]int64{{-3, -1}, {0, 0}, {1, 5}, {8, 6}} {
		knots = append(knots, piecewise.Point{X: big.NewRat(knot[0], 1), Y: big.NewRat(knot[1], 1)})
	}
	polyline := must(piecewise.New(big.NewRat(2, 1), knots, big.NewRat(1, 1)))
	f := piecewise.Affine(polyline.Piece(0))
	for i, knot := range knots {
		before, _ := polyline.Piece(i)
		after, _ := polyline.Piece(i + 1)
		ratio := new(big.Rat).Quo(before, after)
		leaky, _ := must(activation.New(activation.LeakyReLU, ratio)).Linear()
		height := piecewise.Constant(knot.Y)
		f = leaky.Compose(f.Sub(height)).Scale(new(big.Rat).Inv(ratio)).Add(height)
	}
	if !f.Equal(polyline) {
		return "", errors.New("the result is another function")
	}
	return "the result is that polyline, on the whole line", nil
}
