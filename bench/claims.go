package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/number"
)

// referenceRange has values that are attained, rounded inward.
type referenceRange struct{ Min, Max string }

// claimsReport is the part of the output of `verify prove --json` that is checked.
type claimsReport struct {
	Claims []struct{ Verdict string }
	Ranges []struct{ Min, Max struct{ Lower, Upper string } }
}

// checkClaims returns an error unless the verdicts are those of the case, and its ranges are enclosed.
func (p problem) checkClaims(output []byte, verdicts []string) error {
	var r claimsReport
	if err := json.Unmarshal(output, &r); err != nil {
		return err
	}
	var got []string
	for _, claim := range r.Claims {
		got = append(got, claim.Verdict)
	}
	if !slices.Equal(got, verdicts) || len(r.Ranges) != len(p.Ranges) {
		return fmt.Errorf("the verdicts are %v with %d ranges, not %v with %d", got, len(r.Ranges), verdicts,
			len(p.Ranges))
	}
	for i, found := range r.Ranges {
		var err error
		read := func(text string) *big.Rat {
			value, parseErr := number.ParseRat(text)
			err = errors.Join(err, parseErr)
			return value
		}
		least, low, high, greatest := read(found.Min.Lower), read(found.Min.Upper), read(found.Max.Lower),
			read(found.Max.Upper)
		attainedMin, attainedMax := read(p.Ranges[i].Min), read(p.Ranges[i].Max)
		if err != nil {
			return fmt.Errorf("the range %v is not enclosed: %w", found, err)
		}
		allowed := new(big.Rat).Sub(greatest, least)
		allowed.Mul(allowed, big.NewRat(1, 1000))
		switch {
		case least.Cmp(attainedMin) > 0 || greatest.Cmp(attainedMax) < 0:
			return fmt.Errorf("the range %v misses the reference %v", found, p.Ranges[i])
		case low.Sub(low, least).Cmp(allowed) > 0 || high.Sub(greatest, high).Cmp(allowed) > 0:
			return fmt.Errorf("the range %v does not meet the tolerance", found)
		}
	}
	return nil
}
