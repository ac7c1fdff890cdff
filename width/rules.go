package width

import "github.com/minwidth/minwidth/activation"

const yang = "Yang, Zhou and Zhou"

func cited(side Side, width int, formula, source, hypotheses string) Bound {
	return Bound{Side: side, Width: width, Formula: formula, Source: source, Hypotheses: hypotheses, Standing: Cited}
}

// by marks b as carried over by an argument, unless that is empty.
func (b Bound) by(argument string) Bound {
	if argument != "" {
		b.Standing, b.Argument = Derived, argument
	}
	return b
}

// lowerBounds applies the rules for m inputs and n outputs.
func lowerBounds(act activation.Family, m, n int) []Bound {
	bounds := []Bound{cited(Lower, max(m, n), "max(m, n)", "Cai (2022), in Table 1 of both papers", "any activation")}
	if !isMonotone(act) {
		return bounds
	}
	const monotone = "the activation is injective, or a uniform limit of injective functions"
	switch {
	case isTheorem21(act) || act.Kind == activation.ReLU:
		bounds = append(bounds, reluBound(act, Lower, m+1, "m + 1"))
	case n == 1:
		bounds = append(bounds, cited(Lower, m+1, "m + 1", "Johnson (2018), in Table 1 of both papers", monotone))
	default:
		bounds = append(bounds, cited(Lower, m+1, "m + 1", "Johnson (2018), in Table 1 of both papers", monotone).
			by("the bound is for one output, and a network that is universal for n outputs is universal for the first"))
	}
	if m < n && n <= 2*m {
		bounds = append(bounds, cited(Lower, n+1, "n + 1", yang+", Theorem 13, after Kim et al. (2024)", monotone+"; m < n <= 2m"))
	}
	if argument, ok := imitatesLeakyReLU(act); ok && argument == "" && n == 2*m {
		bounds = append(bounds, theorem18(Lower, m))
	}
	if m == 2 && n == 2 {
		stated := cited(Lower, 4, "4", yang+", Table 1, which gives no proof", monotone+"; m = n = 2")
		bounds = append(bounds, stated.by(planeArgument))
	}
	return bounds
}

const planeArgument = "a network of width 3 is a limit of projections of injective maps into R³, " +
	"and none of those is closer than √2/4 to z² on the unit disk, " +
	"because T(c+u)-T(c-u) winds an odd number of times as c goes round; " +
	"verify lemma11 --target 'x^2-y^2;2*x*y' --domain disk --width 3 proves such a margin"

// upperBounds applies the rules for m inputs and n outputs.
func upperBounds(act activation.Family, m, n int) (bounds []Bound) {
	embedding := max(2*m+1, n)
	if argument, ok := imitatesLeakyReLU(act); ok {
		if act.Kind == activation.LeakyReLU && act.Fixed == nil {
			bounds = append(bounds, cited(Upper, embedding, "max(2m + 1, n)", "Hwang, Theorem 7", "LeakyReLU, with a slope chosen in each layer"))
		}
		bounds = append(bounds, cited(Upper, embedding, "max(2m + 1, n)", yang+", Theorem 17", leakyHypotheses).by(argument))
		if argument == "" && n == 2*m {
			bounds = append(bounds, theorem18(Upper, m))
		}
	}
	if argument, ok := imitatesReLU(act); ok {
		sum := reluBound(act, Upper, m+n, "m + n")
		if !isTheorem21(act) {
			sum = sum.by(argument)
		}
		bounds = append(bounds, sum, cited(Upper, embedding+1, "max(2m + 1, n) + 1", "Hwang, Theorem 7", "ReLU").by(argument))
	}
	// Each activation here that is not affine meets these hypotheses.
	const general = "the activation is continuous, no polynomial, and C¹ with a nonzero derivative near some point"
	return append(bounds,
		cited(Upper, m+n+1, "m + n + 1", "Kidger and Lyons (2020), in Table 1 of both papers", general),
		cited(Upper, embedding+2, "max(2m + 1, n) + 2", "Hwang, Theorem 7", general))
}

const leakyHypotheses = "LeakyReLU with a positive slope other than 1, or ELU or SELU with parameters chosen in each layer"

func theorem18(side Side, m int) Bound {
	return cited(side, 2*m+1, "2m + 1", yang+", Theorem 18", leakyHypotheses+"; n = 2m")
}

// reluBound is one half of m + 1 <= width <= m + n.
func reluBound(act activation.Family, side Side, width int, formula string) Bound {
	if isTheorem21(act) {
		return cited(side, width, formula, yang+", Theorem 21", "LeakyReLU, ELU, CELU, SELU or Softplus, with parameters chosen in each layer")
	}
	return cited(side, width, formula, "Hanin and Sellke (2017), in Table 1 of both papers", "ReLU")
}
