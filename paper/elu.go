package paper

import (
	"context"
	"errors"
	"fmt"
)

// eluClaims covers Theorem 16, Figure 3 and Appendix B.3.
func eluClaims() []entry {
	phi := func(depth int, start string, recorded sup) *check {
		recorded.eps = "0.3"
		return imitation{act: "elu", problem: leakyFrom(start), sup: recorded, depth: depth, forced: true}.check()
	}
	figure, steep := printedChain{"0.1", "0.3"}, printedChain{"0.01", "0.5"}
	ideal := func(depth int, near decimal) *check {
		p := problem{figure.phi(depth, "x"), fmt.Sprintf("[%d,inf)", -3*depth)}
		return certifies(fmt.Sprintf("Φ_%d with its irrational k_i, on %s", depth, p.domain),
			layered(layer("[[1]]", "[0]", "leakyrelu:0.1")), p, sup{eps: "0.3", near: near})
	}
	flattened := layered(layer("[[0.01]]", "[0]", "elu:0.1"), layer("[[100]]", "[0]", "identity"))
	return []entry{{
		title: "Theorem 16", topic: "ELU, SELU and LeakyReLU are equivalent", status: OnInstances,
		statement: "At any given width, ELU, SELU and LeakyReLU approximate the same maps, when each layer chooses its own parameter.",
		finding: "The chain of B.3 meets its bound, though one layer ELU_α(tx)/t would do. B.3 gets the sign of the error from monotonicity, " +
			"where it takes convexity; its size needs only monotonicity. The free parameter is essential: see yzz-fixed-elu.",
		argument: "The chain meets the line at every multiple of eps and both increase, so they differ by at most eps in between. " + substitution,
		checks: []*check{
			imitation{act: "elu", problem: leakyFrom("-9"), sup: sup{eps: "0.001"}, depth: 900}.check(),
			imitation{act: "selu", problem: leakyFrom("-9"), sup: sup{eps: "0.3"}, depth: 3}.check(),
			imitation{act: "elu", problem: problem{"leakyrelu:0.01", "[-100,inf)"}, sup: sup{eps: "0.5", near: "0.450879769945719"}, depth: 2}.check(),
			evaluates("its k_1 - eps", steep.k(1)+"-0.5", decimal("9.6e-23")),
			evaluates("its k_2", steep.k(2), decimal("5.2e21")),
			certifies("ELU_0.1(tx)/t with t = 0.01 on [-9,inf), against αtL²/2", flattened, leakyFrom("-9"), sup{eps: "0.0405"}),
			design{wave, "leakyrelu:0.35", 2, "0.3"}.convertsTo("elu"),
			design{wave, "elu:1", 2, "0.1"}.convertsTo("leakyrelu").exported(),
			design{wave, "selu:1.05,1.67", 2, "0.1"}.convertsTo("leakyrelu").exported(),
		},
	}, {
		title: "Figure 3", topic: "ELU chains within 0.3", status: Proved,
		statement: "The ELU chains Φ_1, Φ_2 and Φ_3 stay within 0.3 of LeakyReLU_0.1 from -3, -6 and -9 upwards.",
		finding: "They do so with room to spare, both as printed and as networks whose k_i are rounded to rationals. " +
			"Φ_3 stays within 0.3 down to about -12.1492202979.",
		checks: []*check{
			evaluates("k_1", figure.k(1), decimal("0.315718708947")),
			evaluates("k_2", figure.k(2), decimal("20.2359103248")),
			evaluates("k_3", figure.k(3), decimal("20.3941820518")),
			ideal(1, "0.100751"), ideal(2, "0.101203"), ideal(3, "0.101222"),
			phi(1, "-3", sup{near: "0.100750561986296"}),
			phi(2, "-6", sup{near: "0.101203192365390"}),
			phi(3, "-9", sup{near: "0.101222166151217179972160498356", at: []decimal{"-7.14627959725"}}),
			phi(3, "-12", sup{near: "0.285185527629595"}),
			phi(3, "-12.1492202978", sup{}),
			phi(3, "-12.149220298", sup{exceeded: true}),
		},
	}, fixedELU()}
}

// printedChain writes the formulas of B.3, which share no code with package chain.
type printedChain struct{ alpha, eps string }

// raised is Φ_{n-1}(x) + (n-1)·eps, the input of the n-th ELU.
func (c printedChain) raised(n int, x string) string {
	return fmt.Sprintf("(%s+%d*%s)", c.phi(n-1, x), n-1, c.eps)
}

func (c printedChain) k(n int) string {
	return fmt.Sprintf("(-%s/expm1%s)", c.eps, c.raised(n, fmt.Sprintf("(-%d*%s/%s)", n, c.eps, c.alpha)))
}

func (c printedChain) phi(n int, x string) string {
	if n == 0 {
		return x
	}
	return fmt.Sprintf("(max(%[1]s,0)+%[2]s*expm1(min(%[1]s,0))-%[3]d*%[4]s)", c.raised(n, x), c.k(n), n-1, c.eps)
}

func fixedELU() entry {
	crossRatio := func(x1, x2, x3, x4 string) string {
		return fmt.Sprintf("((%[3]s)-(%[2]s))*((%[4]s)-(%[1]s))/(((%[2]s)-(%[1]s))*((%[4]s)-(%[3]s)))", x1, x2, x3, x4)
	}
	return entry{
		title: "Fixed ELU", topic: "ELU_1 stays 3/20 from LeakyReLU at width 1", status: Proved,
		statement: "Not in the paper: at any depth, a width-1 network of ELU_1, CELU or Softplus is at least 3/20 from LeakyReLU_0.1 on [-9,1].",
		finding: "No layer lowers the cross-ratio (x3-x2)(x4-x1)/((x2-x1)(x4-x3)), and a smaller error would lower that of -9, -4, 0, 1. " +
			"So Theorem 16 fails for the ELU_1 that Section 4 trains, and Theorems 17 and 18 are unproved for it. Any other fixed ELU has a kink, which serves.",
		argument: "Affine maps keep the cross-ratio, reflections too, and CELU and Softplus with a parameter are rescalings. ELU_1 has 1/√f′ = max(1, exp(-x/2)), which is convex. " +
			"Let f have a convex 1/√f′, and let M be the Möbius map that agrees with f at x1, x2 and x4. As 1/√M′ is affine, f′ > M′ holds on one " +
			"interval at most, so f-M falls, rises and falls. With its three zeros, that gives f(x3) ≥ M(x3). M keeps the cross-ratio, so f does not lower it.",
		checks: []*check{
			convexity("ELU_1 below 0", "u"),
			convexity("Softplus", "u/(1+u)"),
			identity("the cross-ratio of points with gaps a, b, c, which rises with b and falls with a and c", "x a b c",
				crossRatio("x", "x+a", "x+a+b", "x+a+b+c"), "b/a+b/c+b^2/(a*c)"),
			evaluates("the cross-ratio of -9, -4, 0, 1", crossRatio("-9", "-4", "0", "1"), "8"),
			evaluates("that of the target's values there, with b widened and a and c narrowed by errors of 3/20",
				crossRatio("-9/10+3/20", "-4/10-3/20", "0+3/20", "1-3/20"), "8"),
			imitation{act: "elu:2", problem: problem{"leakyrelu:0.1", "[-9,1]"}, sup: sup{eps: "0.1"}, depth: 20}.check(),
		},
	}
}

// convexity checks that 1/√f′ is convex, given f′ in terms of u = exp(x).
// Its second derivative is (3f″² - 2f′f‴) / (4f′^(5/2)).
func convexity(name, slope string) *check {
	return &check{subject: fmt.Sprintf("%s, with f′ = %s for u = exp(x)", name, slope), run: func(context.Context) (string, error) {
		first := expand("u", slope)
		second := first.derivative()
		if !second.times(second).scaled(3).plus(first.times(second.derivative()).scaled(-2)).positive() {
			return "", errors.New("3f″² - 2f′f‴ is not shown to be positive")
		}
		return "3f″² - 2f′f‴ has only positive coefficients, so 1/√f′ is convex", nil
	}}
}
