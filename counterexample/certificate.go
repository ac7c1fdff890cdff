package counterexample

import (
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/certificate/crossing"
	"github.com/minwidth/minwidth/number"
)

// Verdict says whether the margin is positive, and a network's collision too unless that is nil.
func (o *Obstruction) Verdict(collision *Obstruction) certificate.Verdict {
	verdict := certificate.MarginVerdict(o.Margin, nil)
	if collision == nil {
		return verdict
	}
	return certificate.Overall(verdict, collision.Verdict(nil))
}

// Certificate returns the two parts of a file of [certificate.KindCrossing]. The texts of the target
// and the domain name the problem if no margin was found. Eps and the collision may be nil.
func (o *Obstruction) Certificate(
	target, domain string, eps *big.Rat, collision *Obstruction,
) (claim certificate.CrossingClaim, proof certificate.CrossingProof) {
	claim.Claim, proof.Proof = o.parts(target, domain)
	if eps != nil {
		claim.Eps = number.FormatDecimal(eps)
	}
	if collision != nil {
		ownClaim, ownProof := collision.parts("", domain)
		claim.Collision, proof.Collision = &ownClaim, &ownProof
	}
	return claim, proof
}

func (o *Obstruction) parts(target, domain string) (crossing.Claim, crossing.Proof) {
	if o.Margin == nil {
		claim := crossing.Claim{Target: target, Domain: domain, Width: o.Claim.Width, Margin: "0"}
		return claim, crossing.Proof{Method: certificate.NoCrossing}
	}
	return o.Claim, o.Proof
}
