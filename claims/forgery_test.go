package claims_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/internal/nettest"
)

func TestNoForgedAnswerChecks(t *testing.T) {
	source := &spec.Source{
		Language: spec.File, Networks: map[string]graph.Function{"f": nettest.Parse(t, "tanh 1,0")},
		Text: "input x in [0,2]\nnetwork f = \"f\"\nu = f(x)\nwhere x <= 1\nclaim u < 0.77\nclaim u < 0.5\nclaim u < x + 0.1\nrange u",
	}
	compiled, err := source.Compile(t.Context(), nil)
	require.NoError(t, err)
	result, err := claims.Prove(t.Context(), source, compiled, claims.Options{Record: true, Float32: true})
	require.NoError(t, err)
	check := func(forge func(*certificate.Claims)) error {
		file, err := certificate.NewFile(certificate.KindClaims, result.Certificate.Claim, result.Certificate.Proof)
		require.NoError(t, err)
		c, err := file.Claims()
		require.NoError(t, err)
		forge(c)
		file, err = certificate.NewFile(certificate.KindClaims, c.Claim, c.Proof)
		require.NoError(t, err)
		_, err = certificate.Check(t.Context(), file, certificate.Options{})
		return err
	}
	require.NoError(t, check(func(*certificate.Claims) {}))

	reword := func(from, to string) func(*certificate.Claims) {
		return func(c *certificate.Claims) { c.Claim.Source.Text = strings.Replace(c.Claim.Source.Text, from, to, 1) }
	}
	for name, forge := range map[string]func(*certificate.Claims){
		"a limit past the range":   reword("0.77", "0.76"),
		"a false claim":            reword("x + 0.1", "x - 0.1"),
		"a true claim refuted":     reword("u < 0.5", "u < 0.9"),
		"a wider domain":           reword("x <= 1", "x <= 1.5"),
		"an empty domain":          reword("x <= 1", "x <= -1"),
		"an undefined term":        reword("u = f(x)", "u = f(x) + 0*log(x)"),
		"a false claim that holds": func(c *certificate.Claims) { c.Claim.Answers.Claims[1] = certificate.ClaimAnswer{Holds: true} },
		"a witness outside":        func(c *certificate.Claims) { c.Claim.Answers.Claims[1].Witness = []string{"1.5"} },
		"a low outer bound":        func(c *certificate.Claims) { c.Claim.Answers.Ranges[0].Max.Upper = "0.7615" },
		"a high outer bound":       func(c *certificate.Claims) { c.Claim.Answers.Ranges[0].Min.Lower = "0.001" },
		"a high inner bound":       func(c *certificate.Claims) { c.Claim.Answers.Ranges[0].Max.Lower = "0.7616" },
		"no witness":               func(c *certificate.Claims) { c.Claim.Answers.Ranges[0].Min.Witness = nil },
		"an open leaf":             func(c *certificate.Claims) { c.Proof.Covers[4].Tree = "?" },
		"a small allowance":        func(c *certificate.Claims) { c.Claim.Float32.Allowances[0] = "1e-9" },
		"no room for float32":      func(c *certificate.Claims) { c.Claim.Float32.Answers.Ranges[0].Min.Lower = "0" },
	} {
		var invalid *certificate.InvalidError
		assert.ErrorAs(t, check(forge), &invalid, name)
	}
	// Other steps refuse these too, but only by luck.
	assert.ErrorContains(t, check(func(c *certificate.Claims) { c.Claim.Float32.Allowances[0] = "1e-9" }), "within the allowances")
	assert.ErrorContains(t, check(reword("x + 0.1", "x + 0.1 + atan(1/(1-cos(exp(x)+x-1.5)))")), "defined")
}
