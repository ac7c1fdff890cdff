package paper

import (
	"context"
	"errors"
	"fmt"

	"github.com/minwidth/minwidth/lemmas"
)

// leakyClaims covers Theorem 14 to Lemma 15, and Appendix B.2.
func leakyClaims() []entry {
	// B.2's constant b, with p < a < q for β1 < α < β2 and t for eps.
	const b = "((1/p-1/a)/(1/p-1/q)*t)"
	zigzag := func(beta, alpha, domain string, depth int, exact string) *check {
		return imitation{act: "leakyrelu:" + beta, problem: problem{"leakyrelu:" + alpha, domain}, sup: sup{eps: "0.3", exact: exact}, depth: depth}.check()
	}
	return []entry{{
		title: "Theorem 14", topic: "one fixed LeakyReLU slope is enough", status: Repaired,
		statement: "LeakyReLU with one fixed positive slope β ≠ 1 approximates, at the same width, all that LeakyReLU with free slopes does.",
		finding: "B.2 wants powers of β on both sides of α and below 1, and there are none for β = 0.1, α = 0.35. Any two adjacent powers " +
			"β1 < α < β2 = β^j serve, also for α > 1 or β > 1. Then Φ_2k has depth |j|+2k-1 and the error that the second check gives.",
		argument: "Each pair of layers repeats the first zigzag further down the line. " + substitution,
		checks: []*check{
			identity("the length of one zigzag, for β1 = p, α = a, β2 = q, eps = t", "p a q t", b+"/q + (t-"+b+")/p", "t/a"),
			identity("the error at its corner", "p a q t", b+" - a*"+b+"/q", "t*(q-a)*(a-p)/(a*(q-p))"),
			zigzag("0.1", "0.35", "[-9,inf)", 21, "13/84"),
			zigzag("0.2", "3", "[-1,inf)", 20, "1/10"),
			zigzag("3", "0.1", "[-9,inf)", 7, "17/600"),
			design{wave, "leakyrelu:0.35", 2, "0.3"}.convertsTo("leakyrelu:0.2"),
		},
	}, {
		title: "Figure 2", topic: "LeakyReLU zigzags; the error is 9/80", status: Repaired,
		statement: "With slope 0.2, the networks Φ_2, Φ_4 and Φ_6 stay within 0.3 of LeakyReLU_0.1 from -3, -6 and -9 upwards.",
		finding:   "The caption is right. The text beside it claims Φ_i from -3i and should say Φ_2i, for Φ_3 is 3/5 out at -9.",
		checks: []*check{
			zigzag("0.2", "0.1", "[-3,inf)", 2, "9/80"),
			zigzag("0.2", "0.1", "[-6,inf)", 4, "9/80"),
			zigzag("0.2", "0.1", "[-9,inf)", 6, "9/80"),
			imitation{act: "leakyrelu:0.2", problem: leakyFrom("-9"), sup: sup{eps: "0.3", exceeded: true, exact: "3/5"}, depth: 3, forced: true}.check(),
		},
	}, lemma15()}
}

func leakyFrom(start string) problem { return problem{"leakyrelu:0.1", "[" + start + ",inf)"} }

func lemma15() entry {
	// The errors at -1, c, 0 and 1, as printed.
	const e1, e2, e3, e4 = "(-a+b+0.2)", "(a*c+b-0.2*c)", "(b-9*a*c)", "(10*a+b-9*a*c-1)"
	combination := func(subject, formula, value string) *check {
		return identity(subject, "a b c", fmt.Sprintf(formula, e1, e2, e3, e4), value)
	}
	best := layered(layer("[[1]]", `["1/9"]`, "leakyrelu:0.1"), layer("[[1]]", `["-1/15"]`, "identity"))
	return entry{
		title: "Lemma 15", topic: "a fixed slope costs depth; the distance is 2/45", status: Repaired,
		statement: "One neuron of LeakyReLU_0.1 stays a positive distance from LeakyReLU_0.2 on [-1,1], which one neuron with a free slope equals.",
		finding: "The lemma is true and its proof is not: the combination of the errors e1 to e4 is not -1.8c-2. Two other combinations give " +
			"1+c ≤ 22·eps and -c ≤ 5·eps, so eps ≥ 1/27 in the paper's case -1 ≤ c ≤ 0, and the least distance over all cases is 2/45.",
		checks: []*check{
			combination("the paper's 10(e1-e2) + (e3-e2)", "10*(%[1]s-%[2]s)+(%[3]s-%[2]s)", "2-10*a+2.2*c-20*a*c"),
			combination("10(e2-e1) - (1+c)(e4-e3), of size at most 22·eps", "10*(%[2]s-%[1]s)-(1+c)*(%[4]s-%[3]s)", "-(1+c)"),
			combination("(e3-e2) + c(e4-e3), of size at most 4·eps", "(%[3]s-%[2]s)+c*(%[4]s-%[3]s)", "-0.8*c"),
			leastDistance("0.1", "0.2", 1, "2/45"),
			certifies("LeakyReLU_0.1(x+1/9) - 1/15", best, problem{"leakyrelu:0.2", "[-1,1]"}, sup{exact: "2/45"}),
			leastDistance("0.2", "0.2", 1, "0"),
			leastDistance("0.1", "0.2", 2, "1/25"),
			leastDistance("0.1", "0.2", 3, "1/45"),
			leastDistance("0.1", "0.3", 1, "(103-3*sqrt(681))/320"),
		},
	}
}

func leastDistance(slope, targetSlope string, depth int, recorded string) *check {
	c := &check{
		subject: fmt.Sprintf("the least distance from slope %s at depth %d to slope %s", slope, depth, targetSlope),
		command: commandLine("lemma15", "slope", slope, "target-slope", targetSlope, "depth", depth),
		rocq:    depth == 1,
		run: func(ctx context.Context) (string, error) {
			request := lemmas.PaperRequest()
			request.Slope, request.TargetSlope, request.Depth = rat(slope), rat(targetSlope), depth
			r, err := lemmas.Lemma15(ctx, request)
			if err != nil {
				return "", err
			}
			if !r.Exact() {
				return "", errors.New("it is only enclosed")
			}
			found, err := same(r.Lower.String(), recorded)
			return "exactly " + found, err
		},
	}
	if recorded == "0" {
		c.exit = 1 // the command claims a positive distance
	}
	return c
}
