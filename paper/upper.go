package paper

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

// upperBounds covers Theorem 17 to Proposition 22, and Appendix B.4.
func upperBounds(s shared) []entry {
	trefoil := problem{"sin(x)+2*sin(2*x);cos(x)-2*cos(2*x);-sin(3*x)", "[0,6]"}
	relu, celu, softplus := design{wave, "relu", 2, "0.1"}, design{wave, "celu:1", 2, "0.1"}, design{wave, "softplus:1", 2, "0.1"}
	var rotations []*check
	for k := 2; k <= 6; k++ {
		rotations = append(rotations, design{rotation(k), "elu", 4, "0.3"}.check())
	}
	return []entry{{
		title: "Theorem 17", topic: "width max(2m+1, n) suffices", status: OnInstances,
		statement: "Width max(2m+1, n) is universal for ELU, for SELU, and for LeakyReLU with a fixed slope other than 1.",
		finding: "Curves in R³ and R⁴ and a surface in R⁵ are built at that width, which is less than m+n. " +
			"The proof rests on Hwang's Theorem 7, cited as his Theorem 20. " +
			"It does not cover the fixed ELU_1: see yzz-fixed-elu.",
		checks: []*check{
			design{trefoil, "leakyrelu:0.2", 3, "0.1"}.check().tooDeepForRocq(),
			design{helix, "elu", 3, "0.05"}.check(),
			design{helix, "selu", 3, "0.05"}.check(),
			design{problem{"cos(x);sin(x);cos(2*x);sin(2*x)", "[0,5]"}, "elu", 4, "0.1"}.check(),
			design{surface, "leakyrelu:0.5", 5, "0.2"}.by(overwriting),
			design{surface, "elu", 5, "0.2"}.by(overwriting),
			design{surface, "selu", 5, "0.2"}.by(overwriting),
		},
	}, {
		title: "Theorem 18", topic: "width 2m+1 is exact for n = 2m", status: OnInstances,
		statement: "For those activations, and LeakyReLU with free slopes, the minimum width from R^m to R^2m is exactly 2m+1.",
		finding: "For m = 1, width 2 stays 1/2 from g and width 3 reaches it. For m = 2, width 4 stays 1/2 from g, " +
			"and a surface in R⁴ is built at width 5, which is less than m+n. " +
			"The upper bound for all maps is Theorem 17's.",
		argument: narrowIsInjective,
		checks: slices.Concat(
			[]*check{s.marginOfG},
			withEach(design{problem: polygon, width: 3, eps: "0.01"}, "leakyrelu", "leakyrelu:0.2", "elu", "selu"),
			[]*check{
				marginOfG(2, 4),
				design{sheet, "leakyrelu", 5, "0.2"}.by(overwriting),
				design{sheet, "leakyrelu:0.5", 5, "0.2"}.by(overwriting),
				design{sheet, "elu", 5, "0.2"}.by(overwriting),
				design{sheet, "selu", 5, "0.2"}.by(overwriting),
			},
		),
	}, lemma19(), {
		title: "Theorem 20", topic: "variants of ReLU imitate each other", status: Repaired,
		statement: "At any given width, CELU and Softplus approximate all that ReLU does, and LeakyReLU, ELU and SELU all that those two do.",
		finding: "In B.4 the denominator nx should be nβ, and the error of Softplus_β(nx)/n is then ln2/(nβ). " +
			"B.4 also needs the iterates to converge uniformly, where Lemma 19 speaks of one point at a time.",
		argument: "For any c < 0, with Lemma 19's b, |σⁿ(x)| ≤ max(|c|, bⁿ|x|) for x < 0, which is uniform on a compact set. " + substitution,
		checks: []*check{
			evaluates("the printed fraction less Softplus_1(x), at n = 1 and x = 2", "log(1+exp(2))/2-softplus(2)", decimal("-1.06346")),
			evaluates("ln2/(nβ) for n = 35, β = 2", "log(2)/70", decimal("0.009902102579")),
			imitation{act: "softplus:2", problem: reluEverywhere, sup: sup{eps: "0.01", near: "0.009902102579"}, depth: 1}.check(),
			relu.convertsTo("celu").exported(), relu.convertsTo("softplus"),
			celu.convertsTo("leakyrelu").exported(), celu.convertsTo("selu").exported(), softplus.convertsTo("elu"),
		},
	}, {
		title: "Theorem 21", topic: "the width lies from m+1 to m+n", status: OnInstances,
		statement: "For LeakyReLU, ELU, SELU, CELU and Softplus the minimum width lies from m+1 to m+n.",
		finding: "The upper bound is built for each, and for the fixed ELU_1. The lower bound is cited from Johnson. " +
			"The slope must not be fixed at 1: those networks are affine, and by the last check they stay 3/2 from x³+x on [0,2].",
		checks: append(withEach(design{problem: saddle, width: 3, eps: "0.1"}, "leakyrelu", "elu", "selu", "celu", "softplus", "elu:1"), s.affine),
	}, {
		title: "Proposition 22", topic: "rot_k at width 4", status: OnInstances,
		statement: "ELU networks of width 4 approximate every rot_k on the unit disk.",
		finding:   "Networks are built and certified for k from 2 to 6, at one tolerance. The general claim is a case of Theorem 21.",
		checks:    rotations,
	}}
}

func withEach(d design, acts ...string) (checks []*check) {
	for _, d.act = range acts {
		checks = append(checks, d.check())
	}
	return checks
}

var reluEverywhere, reluFromNine = problem{"relu", "(-inf,inf)"}, problem{"relu", "[-9,inf)"}

func lemma19() entry {
	return entry{
		title: "Lemma 19", topic: "iterates tend to ReLU", status: OnInstances,
		statement: "If σ fixes x ≥ 0 and shrinks each negative half-line towards 0 by a factor below 1, its iterates tend to ReLU at every point.",
		finding: "The least counts of iterates are found for [-9,inf). They serve on the whole line too, except for LeakyReLU. " +
			"ELU_2 and the standard SELU are outside the lemma, and their iterates do not tend to ReLU; σ(nx)/(nλ) does.",
		argument: "An iterate of LeakyReLU has a positive slope below 0, so its error on the line is infinite. " +
			"An increasing σ with σ(-1) < -1 keeps every iterate of -1 below -1.",
		checks: slices.Concat(
			[]*check{
				iterates("leakyrelu:0.1", reluFromNine, "0.3", 2), iterates("leakyrelu:0.1", reluFromNine, "0.01", 3),
				iterates("elu:0.5", reluEverywhere, "0.3", 2), iterates("elu:0.5", reluEverywhere, "0.01", 7),
				iterates("elu:1", reluEverywhere, "0.3", 6), iterates("elu:1", reluEverywhere, "0.01", 198),
				iterates("celu:1", reluEverywhere, "0.3", 6), iterates("celu:1", reluEverywhere, "0.01", 198),
				iterates("celu:2", reluEverywhere, "0.3", 12), iterates("celu:2", reluEverywhere, "0.01", 398),
				certifies("the third iterate of leakyrelu:0.1 on the whole line", layered(slices.Repeat([]string{layer("[[1]]", "[0]", "leakyrelu:0.1")}, 3)...),
					reluEverywhere, sup{eps: "1e9", exceeded: true}),
			},
			outsideLemma19("elu:2", "1", "0.020000000"),
			outsideLemma19("selu", "1.0507009873554804934193349852946", "0.016732632"),
		),
	}
}

// iterates checks that this count meets eps on p, and that one fewer misses it already on [-9,inf).
func iterates(act string, p problem, eps string, count int) *check {
	c := imitation{act: act, problem: p, sup: sup{eps: eps}, depth: count}.check()
	fewer := imitation{act: act, problem: reluFromNine, sup: sup{eps: eps, exceeded: true}, depth: count - 1, forced: true}.check()
	enough := c.run
	c.run = func(ctx context.Context) (string, error) {
		found, err := enough(ctx)
		if err == nil {
			_, err = fewer.run(ctx)
		}
		return fmt.Sprintf("%s; depth %d misses that on [-9,inf)", found, count-1), err
	}
	return c
}

// outsideLemma19 checks σ(-1) < -1, and that σ(nx)/(nλ) has the error β/n for n = 100.
func outsideLemma19(act, lambda string, hundredthOfBeta decimal) []*check {
	sharpened := layered(layer("[[100]]", "[0]", act), layer(`[["0.01/`+lambda+`"]]`, "[0]", "identity"))
	return []*check{
		{subject: act + " at -1", run: func(context.Context) (string, error) {
			value := must(expr.ParseTarget(act, 1)).At([]expr.Const{expr.FromInt(-1)}, precision)[0]
			if value.Enclosure.Hi().Cmp(big.NewFloat(-1)) >= 0 {
				return "", errors.New("it is not below -1")
			}
			return "below -1", nil
		}},
		certifies("its σ(100x)/(100λ) against "+reluEverywhere.String(), sharpened, reluEverywhere, sup{near: hundredthOfBeta}),
	}
}
