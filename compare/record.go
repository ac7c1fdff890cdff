package compare

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/proof/twin"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// beginRecord writes the two networks into the claim, and refuses to resume another problem.
func (c *comparison) beginRecord() (err error) {
	recording := c.options.Record
	if recording.Shard != (supnorm.Shard{}) {
		return errors.New("a comparison of two networks cannot be divided into shards; run it whole")
	}
	if recording.Resume != nil {
		past, err := recording.Resume.Claim.Statement()
		if err != nil {
			return fmt.Errorf("cannot resume: %w", err)
		}
		if past.Against == nil || !twin.Identical(past.Network, c.a) || !twin.Identical(past.Against, c.b) || past.Domain.String() != c.domain.String() {
			return errors.New("cannot resume: the certificate was made for another problem: its networks or its domain differ")
		}
	}
	c.claim, err = (&certificate.Statement{
		Problem: certificate.Problem{Network: c.a, Domain: c.domain}, Against: c.b, Finding: certificate.Finding{Lower: new(big.Rat)},
	}).AsClaim()
	return err
}

// searchRecording translates between certificates of the two networks and of their difference.
func (c *comparison) searchRecording(difference certificate.Problem) (_ *supnorm.Recording, err error) {
	outer := c.options.Record
	if outer == nil {
		return nil, nil
	}
	inner := new(supnorm.Recording)
	if outer.Save != nil {
		inner.Save = func(partial *certificate.Sup) { outer.Save(c.ofNetworks(*partial)) }
	}
	if outer.Resume != nil {
		past := *outer.Resume
		past.Claim.Against, past.Claim.BothFloat32, past.Claim.Target = nil, false, difference.Target.String()
		past.Claim.Network, err = network.Marshal(difference.Network)
		inner.Resume = &past
	}
	return inner, err
}

func (c *comparison) ofNetworks(sup certificate.Sup) *certificate.Sup {
	sup.Claim.Network, sup.Claim.Target, sup.Claim.Against, sup.Claim.Domain = c.claim.Network, "", c.claim.Against, c.claim.Domain
	return &sup
}

// certificateOf proves a result, which may join the bounds of the search to the others.
func (c *comparison) certificateOf(result *Result) (*certificate.Sup, error) {
	sup, f := certificate.Sup{Proof: certificate.Proof{Method: certificate.None}}, Finding(&result.Result, c.options)
	if c.searched != nil && (result.Certificate != nil || result.Reason != "") {
		sup = *c.searched // unfinished work is kept for a later run
	}
	switch {
	case result.Certificate != nil:
		// The search's own upper bound can show a tie with eps.
		own, err := sup.Claim.Finding()
		if err != nil {
			return nil, err
		}
		if result.Exact != nil {
			return c.ofNetworks(sup), nil
		}
		if f.Upper == nil || own.Upper != nil && own.Upper.Cmp(f.Upper) < 0 {
			f.Upper = own.Upper
		}
	case result.Subdivision != nil:
		sup.Proof.Method, sup.Proof.Cells = certificate.Layerwise, certificate.TreeOf(result.Subdivision)
	case result.Exact != nil:
		sup.Proof.Method = certificate.Identical
	}
	sup.Claim.State(f)
	return c.ofNetworks(sup), nil
}
