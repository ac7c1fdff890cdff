package certificate

import (
	"math/big"

	"github.com/minwidth/minwidth/number"
)

// MarginVerdict judges a proved margin, a distance within which no map of some class comes to a
// target; nil is none. With eps, the claim is that some map is within eps, which a larger margin
// refutes. Without, it is that the distance is positive.
func MarginVerdict(margin, eps *big.Rat) Verdict {
	if margin == nil {
		margin = new(big.Rat)
	}
	question := Question{Eps: eps}
	if eps == nil {
		question = DistanceQuestion(nil)
	}
	return question.Verdict(Bounds{Lower: RatBound(margin), Upper: RatBound(nil)})
}

// writtenMarginVerdict takes the texts of a claim that has been checked.
func writtenMarginVerdict(marginText, epsText string) (Verdict, error) {
	eps, err := parseEps(epsText)
	if err != nil {
		return "", err
	}
	margin, err := number.ParseRat(marginText)
	if err != nil {
		return "", unreadable("margin", err)
	}
	return MarginVerdict(margin, eps), nil
}
