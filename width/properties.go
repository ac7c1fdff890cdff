package width

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
)

func isAffine(act activation.Family) bool {
	if act.Fixed == nil {
		return false
	}
	f, ok := act.Fixed.Linear()
	return ok && f.Pieces() == 1
}

// isMonotone reports whether act is a uniform limit of injective functions, as σ(x) + atan(x)/k
// shows every monotone σ to be. The leakyrelu family has positive slopes, as in Appendix A.1.
func isMonotone(act activation.Family) bool { return act.Fixed == nil || act.Fixed.Monotone() }

// isTheorem21 reports whether act is one of the families that Theorem 21 names.
func isTheorem21(act activation.Family) bool {
	return act.Fixed == nil && act.Kind != activation.Clip
}

// imitatesLeakyReLU reports whether width-1 networks of act, which is not affine, approach every
// LeakyReLU on compact sets. The argument is empty where Theorem 17 names act itself.
func imitatesLeakyReLU(act activation.Family) (argument string, ok bool) {
	switch {
	case act.Kind == activation.LeakyReLU:
		return "", act.Fixed == nil || act.Fixed.Injective()
	case act.Kind != activation.ELU && act.Kind != activation.SELU:
		return "", false
	case act.Fixed == nil:
		return "", true
	}
	// Theorem 16 varies the parameter, so it does not serve a fixed one without a kink.
	e, _ := act.Fixed.Exponential()
	return "σ has a kink at 0, so σ(tx)/t tends, as t → 0, to a multiple of a LeakyReLU with a positive slope other than 1",
		new(big.Rat).Mul(e.Scale, e.Rate).Cmp(e.Slope) != 0
}

// imitatesReLU reports whether width-1 networks of act, which is not affine, approach ReLU on
// compact sets. The argument is empty for ReLU itself.
func imitatesReLU(act activation.Family) (argument string, ok bool) {
	if isTheorem21(act) {
		return "by Theorem 20, these networks approach every ReLU network of the same width", true
	}
	if act.Kind == activation.ReLU {
		return "", true
	}
	const corner = "on a compact set, an affine change of input and output makes one corner of σ a ReLU, " +
		"and keeps any other out of reach"
	if act.Fixed == nil { // the family clip
		return corner, true
	}
	_, _, clamps := act.Fixed.Clamp()
	_, exponential := act.Fixed.Exponential()
	switch {
	case clamps:
		return corner, act.Kind != activation.Identity
	case act.Kind == activation.LeakyReLU:
		switch act.Fixed.Params()[0].Sign() {
		case 0:
			return "", true
		case 1:
			return "the iterates of σ, or of -σ(-x)/β for a slope β > 1, tend to ReLU on compact sets", true
		}
		return "with a = L|β|/(1+|β|), σ(x+a) - a fixes x >= 0 and folds [-L,0] into [-a,0], so repeated folds tend to ReLU", true
	case exponential || act.Fixed.ApproachesReLU():
		return "σ stays within a constant of a multiple of ReLU, so σ(tx)/t tends to that multiple as t → ∞", true
	}
	return "", false
}
