package fit_test

import (
	"context"
	"encoding/json"
	"go/build"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/lemmas"
)

type certificate struct {
	Claim fit.Claim
	Proof fit.Proof
}

// encoded returns the certificate of the paper's problem with another target and depth.
func encoded(t *testing.T, targetTenths int64, depth int) []byte {
	request := lemmas.PaperRequest()
	request.TargetSlope, request.Depth = big.NewRat(targetTenths, 10), depth
	result, err := lemmas.Lemma15(t.Context(), request)
	require.NoError(t, err)
	data, err := json.Marshal(certificate{result.Claim, result.Proof})
	require.NoError(t, err)
	return data
}

func decoded(t *testing.T, data []byte) (c certificate) {
	require.NoError(t, json.Unmarshal(data, &c))
	return c
}

func shifted(t *testing.T, text string, by int64) string {
	x, err := fit.ParseSurd(text)
	require.NoError(t, err)
	return x.Add(fit.Rat(big.NewRat(by, 1e18))).String()
}

func TestFalseClaimsAndBrokenProofsAreRejected(t *testing.T) {
	changes := map[string]func(*certificate){
		"higher lower":   func(c *certificate) { c.Claim.Lower = shifted(t, c.Claim.Lower, 1) },
		"lower upper":    func(c *certificate) { c.Claim.Upper = shifted(t, c.Claim.Upper, -1) },
		"infinite lower": func(c *certificate) { c.Claim.Lower = "inf" },
		"slope":          func(c *certificate) { c.Claim.Slope = c.Claim.TargetSlope },
		"target":         func(c *certificate) { c.Claim.TargetSlope = "0.1" },
		"narrower":       func(c *certificate) { c.Claim.Interval = "[-0.99,0.99]" },
		"wider":          func(c *certificate) { c.Claim.Interval = "[-1.01,1.01]" },
		"no bend":        func(c *certificate) { c.Claim.Interval = "[0,1]" },
		"unbounded":      func(c *certificate) { c.Claim.Interval = "(-inf,inf)" },
		"two inputs":     func(c *certificate) { c.Claim.Interval = "disk" },
		"huge end":       func(c *certificate) { c.Claim.Interval = "[-1,exp(1e8)]" },
		"negative depth": func(c *certificate) { c.Claim.Depth = -1 },
		"deeper": func(c *certificate) {
			c.Claim.Depth++
			c.Proof.Witness = slices.Insert(c.Proof.Witness, 0, [2]string{"1", "1"})
			c.Claim.Upper = "inf"
		},
		"bias":         func(c *certificate) { c.Proof.Witness[1][1] = shifted(t, c.Proof.Witness[1][1], 1) },
		"no witness":   func(c *certificate) { c.Proof.Witness = nil },
		"no cells":     func(c *certificate) { c.Proof.Cells = nil },
		"extra cell":   func(c *certificate) { c.Proof.Cells = append(c.Proof.Cells, c.Proof.Cells[0]) },
		"endless step": func(c *certificate) { c.Proof.Cells[0][0].To = "inf" },
		"unknown rule": func(c *certificate) { c.Proof.Cells[0][0].Rule = "trust me" },
		"zero divisor": func(c *certificate) { c.Claim.Lower = "1/0" },
		"two roots":    func(c *certificate) { c.Proof.Witness[0] = [2]string{"(0+sqrt(2))", "(0+sqrt(3))"} },
	}
	for _, data := range [][]byte{encoded(t, 2, 1), encoded(t, 3, 1), encoded(t, 2, 3)} {
		sound := decoded(t, data)
		require.NoError(t, fit.Check(t.Context(), sound.Claim, sound.Proof))
		for name, change := range changes {
			c := decoded(t, data)
			change(&c)
			assert.Error(t, fit.Check(t.Context(), c.Claim, c.Proof), name)
		}
		for i, steps := range sound.Proof.Cells {
			c := decoded(t, data)
			c.Proof.Cells[i] = steps[:len(steps)-1]
			assert.ErrorContains(t, fit.Check(t.Context(), c.Claim, c.Proof), "stop short")
		}
	}
}

func TestNoDamageRescuesAFalseClaim(t *testing.T) {
	random, data := rand.New(rand.NewPCG(15, 4)), encoded(t, 3, 1)
	tooHigh := shifted(t, decoded(t, data).Claim.Lower, 1)
	texts := []string{"", "inf", "-inf", "0", "-1", "1", "1/2", "10", "(1+sqrt(681))", "(1-sqrt(4))/3", "(1+0*sqrt(0))", "1e9", "٣"}
	for range 300 {
		c := decoded(t, data)
		c.Claim.Lower = tooHigh
		for range 1 + random.IntN(3) {
			cell := &c.Proof.Cells[random.IntN(len(c.Proof.Cells))]
			step := fit.Step{To: texts[random.IntN(len(texts))], Rule: []fit.Rule{fit.Left, fit.Right, fit.Both}[random.IntN(3)]}
			at := random.IntN(len(*cell))
			*cell = slices.Replace(*cell, at, at+random.IntN(2), step)
		}
		require.Error(t, fit.Check(t.Context(), c.Claim, c.Proof))
	}
}

func TestWitnessThatDoublesItsPieces(t *testing.T) {
	claim := fit.Claim{Slope: "-1", TargetSlope: "0", Interval: "[-1,1]", Depth: 60, Lower: "0", Upper: "9"}
	err := fit.Check(t.Context(), claim, fit.Proof{Witness: slices.Repeat([][2]string{{"2", "-1"}}, 61)})
	assert.ErrorContains(t, err, "too many pieces")
}

func TestCheckStopsWithItsContext(t *testing.T) {
	c := decoded(t, encoded(t, 2, 1))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, fit.Check(ctx, c.Claim, c.Proof), context.Canceled)
}

func TestImportsNoSearch(t *testing.T) {
	self, err := build.ImportDir(".", 0)
	require.NoError(t, err)
	for _, path := range self.Imports {
		if name, ours := strings.CutPrefix(path, "github.com/minwidth/minwidth/"); ours {
			assert.Contains(t, []string{"interval", "number", "piecewise", "expr"}, name)
		}
	}
}

func TestAWitnessMustBeParallelToTheTargetAtEachInfiniteEnd(t *testing.T) {
	for _, interval := range []string{"0,inf", "-inf,0"} {
		claim := fit.Claim{Slope: "1/2", TargetSlope: "1/2", Interval: interval, Depth: 1, Lower: "0", Upper: "9"}
		require.NoError(t, fit.Check(t.Context(), claim, fit.Proof{Witness: [][2]string{{"1", "0"}, {"1", "0"}}}))
		assert.Error(t, fit.Check(t.Context(), claim, fit.Proof{Witness: [][2]string{{"1", "0"}, {"2", "0"}}}), interval)
	}
}
