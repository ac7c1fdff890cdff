package paper

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/counterexample"
	"github.com/minwidth/minwidth/number"
)

var complexSquare = problem{"x^2-y^2;2*x*y", "disk"}

var nearlyBest = embedded("rot2-width3.json")

const narrowLifts = "Pad a network of width w ≥ 2 with monotone activations, make them strictly increasing, " +
	"and nudge its matrices to full rank: its two outputs are then coordinates of an injective map into R^w."

// planeClaims are the lower bounds that Section 4.2.2 and Table 1 state without a proof.
func planeClaims() []entry {
	// With c = (p,q) and u = (r,s), the difference of the squares is the complex product 4cu.
	const re, im = "((p+r)^2-(q+s)^2-(p-r)^2+(q-s)^2)", "(2*(p+r)*(q+s)-2*(p-r)*(q-s))"
	return []entry{{
		title: "Width 2", topic: "width 2 stays 1/√2 from rot_k", status: Proved,
		statement: "No network of width 2 with monotone activations comes closer than 1/√2 " +
			"to rot_k or z^k on the disk, for k ≥ 2.",
		finding: "Neither paper has this bound. The checks prove it to within a thousandth, for three maps.",
		argument: narrowLifts + " The unit circle's image winds k times round 0 and has a sup norm of at least 1/√2. " +
			"A closer map winds as often, and no simple closed curve does.",
		checks: []*check{
			planeMargin(rotation(2), 2, "1/sqrt(2)", "0.999"),
			planeMargin(rotation(3), 2, "1/sqrt(2)", "0.999"),
			planeMargin(complexSquare, 2, "1/sqrt(2)", "0.999"),
		},
	}, {
		title: "Width 3", topic: "width 3 stays √2/4 from rot_2", status: Proved,
		statement: "Section 4.2.2 infers from failed training that width 3 cannot approximate rot_2, " +
			"and Table 1 has w(2,2) ≥ 4.",
		finding: "Both are true, and neither paper proves them: with monotone activations, " +
			"no network of width 3 comes closer than √2/4 to rot_2 or z² on the disk. " +
			"The checks prove that to within a hundredth, and one network comes within 0.354.",
		argument: narrowLifts + " For |c| = |u| = 1/2, T(c+u)-T(c-u) has a length of at least 1 " +
			"and winds once as c goes round. " +
			"For a projection of an injective map into R³ that number is even: " +
			"the zeros inside are signed by the third coordinate, " +
			"and turning u by half a turn swaps the two kinds.",
		checks: []*check{
			identity("|(c+u)² - (c-u)²|² for c = (p,q) and u = (r,s)", "p q r s",
				re+"^2+"+im+"^2", "16*(p^2+q^2)*(r^2+s^2)"),
			planeMargin(rotation(2), 3, "sqrt(2)/4", "0.99"),
			planeMargin(complexSquare, 3, "sqrt(2)/4", "0.99"),
			{subject: "a network fitted to the worst error", run: nearlyBestIsCovered},
			certifies("the same against rot_2, where √2/4 = 0.35355…", nearlyBest, rotation(2), sup{eps: "0.354"}),
		},
	}}
}

func nearlyBestIsCovered(context.Context) (string, error) {
	net := must(nearlyBest.load())
	for _, l := range net.Layers {
		if slices.ContainsFunc(l.Activations, func(a activation.Activation) bool { return !a.Monotone() }) {
			return "", errors.New("an activation is not monotone")
		}
	}
	return "it has " + shape(net) + ", and monotone activations", isMadeOf(net, "leakyrelu", 3)
}

// planeMargin checks that the proved margin lies between a share of the exact one and that itself.
// The exact one comes from the written argument, and the search knows nothing of it.
func planeMargin(p problem, width int, exact, share string) *check {
	run := func(ctx context.Context) (string, error) {
		target, domain := p.parse()
		r, err := counterexample.MarginFor(ctx, target, domain, counterexample.Options{Width: width})
		if err != nil {
			return "", err
		}
		if r.Margin == nil {
			return "", fmt.Errorf("no margin is proved: %s", r.Reason)
		}
		margin, proved := number.FormatDecimal(r.Margin), new(big.Float).SetRat(r.Margin)
		least, most := valueOf(share+"*"+exact).Enclosure.Hi(), valueOf(exact).Enclosure.Lo()
		if proved.Cmp(least) < 0 || proved.Cmp(most) > 0 {
			return "", fmt.Errorf("the margin %s is not between %s*%s and %s", margin, share, exact, exact)
		}
		return fmt.Sprintf("no %s is closer than %s", r.Claim.Maps(), margin), nil
	}
	command := commandLine("lemma11", "target", p.target, "domain", p.domain, "width", width)
	return &check{subject: fmt.Sprintf("%s at width %d", p, width), command: command, run: run}
}
