package paper

import (
	"context"
	"errors"
	"math/big"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/internal/cutoff"
)

func TestEveryClaimMatchesItsRecord(t *testing.T) {
	claims, err := Run(t.Context())
	require.NoError(t, err)
	for _, claim := range claims {
		assert.True(t, claim.Matched, "%s\n%s", claim.ID, claim.Evidence)
		assert.NotEmpty(t, claim.Checks, claim.ID)
	}
}

func TestIDsAreStable(t *testing.T) {
	var want []string
	for prefix, items := range map[string]string{
		"yzz-": `table-1 proposition-5 theorem-7 theorem-8 theorem-10 equation-7 lemma-11 theorem-12 figure-1 theorem-13 theorem-14
			figure-2 lemma-15 theorem-16 figure-3 fixed-elu theorem-17 theorem-18 lemma-19 theorem-20 theorem-21 proposition-22
			disk figure-4 table-2 figure-5 figure-6 appendix-c width-2 width-3`,
		"hwang-": "table-1 theorem-7 theorem-8 lemma-9 lemma-10 lemma-11 corollary-12 lemma-13 lemma-14 lemma-15 lemma-16",
	} {
		for item := range strings.FieldsSeq(items) {
			want = append(want, prefix+item)
		}
	}
	require.ElementsMatch(t, want, IDs())
}

func TestThePageListsEveryClaimWithItsStatus(t *testing.T) {
	page, err := os.ReadFile("../docs/papers.md")
	require.NoError(t, err)
	for _, e := range catalogue() {
		status := string(e.status)
		if e.argument != "" {
			status += " †"
		}
		assert.Regexp(t, regexp.QuoteMeta("| `"+e.id()+"` | "+status+" |"), string(page))
	}
}

func TestChoosingClaims(t *testing.T) {
	entries, err := choose(catalogue(), []string{"Hwang Lemma 15", "lemma15", " YZZ_Lemma-15 ", "equation(7)"})
	require.NoError(t, err)
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.id())
	}
	require.Equal(t, []string{"yzz-equation-7", "yzz-lemma-15", "hwang-lemma-15"}, ids)

	for _, id := range []string{"", "lemma-1", "corollary-12"} {
		_, err = Run(t.Context(), id)
		require.Equal(t, &UnknownError{id}, err)
	}
}

func TestWrongRecordsDiffer(t *testing.T) {
	figure2 := func(recorded sup, depth int) *check {
		return imitation{act: "leakyrelu:0.2", problem: leakyFrom("-9"), sup: recorded, depth: depth}.check()
	}
	for name, c := range map[string]*check{
		"exact value":  figure2(sup{eps: "0.3", exact: "9/81"}, 6),
		"verdict":      figure2(sup{eps: "0.3", exceeded: true}, 6),
		"depth":        figure2(sup{eps: "0.3"}, 5),
		"digits":       figure2(sup{eps: "0.3", near: "0.11252"}, 6),
		"witness":      figure2(sup{eps: "0.3", at: []decimal{"5.0"}}, 6),
		"least count":  iterates("elu:1", reluFromNine, "0.3", 7),
		"identity":     identity("", "a b c", "10*((-a+b+0.2)-(a*c+b-0.2*c))+((b-9*a*c)-(a*c+b-0.2*c))", "-1.8*c-2"),
		"zero divisor": identity("", "a b", "b/((a+1)^2-a^2-2*a-1)", "0"),
		"no algebra":   identity("", "a", "sin(a)", "a"),
		"concave":      convexity("", "1/(1+u)^2+u^5"),
		"irrational":   evaluates("", "sqrt(2)", "1.414"),
		"distance":     leastDistance("0.1", "0.2", 1, "1/220"),
		"margin":       marginOf(loop, "2"),
		"plane margin": planeMargin(complexSquare, 2, "0.7", "0.9"),
		"too narrow":   design{loop, "elu", 2, "0.05"}.check(),
		"losses":       losses("", embedded("appendix-c-printed.json"), newSets(rotation(2)), "6.03e-5"),
		"missing file": certifies("", embedded("absent.json"), wave, sup{}),
	} {
		claim := run(t.Context(), []entry{{status: Proved, checks: []*check{evaluates("", "1/3", "1/3"), c}}})[0]
		assert.Equal(t, Different, claim.Status, name)
		assert.False(t, claim.Matched, name)
		assert.Contains(t, claim.Evidence, "DIFFERS", name)
	}
}

func TestADecimalMustHoldBothEnds(t *testing.T) {
	for _, c := range []struct {
		lo, hi float64
		ok     bool
	}{{1.24e-3, 1.26e-3, true}, {1.24e-3, 1.5e-3, false}, {0, 1.25e-3, false}} {
		_, err := decimal("1.2e-3").confirm(big.NewFloat(c.lo), big.NewFloat(c.hi))
		require.Equal(t, c.ok, err == nil, c)
	}
	_, err := decimal("1").confirm(big.NewFloat(1), new(big.Float).SetInf(false))
	require.Error(t, err)
}

func TestDerivative(t *testing.T) {
	// The logistic function s has s' = s(1-s).
	require.Empty(t, expand("u", "u/(1+u)").derivative().plus(expand("u", "-u/(1+u)^2")).top)
}

func TestStoppedWorkIsUndecided(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stopped := &check{run: func(context.Context) (string, error) {
		cancel()
		return "", errors.New("the bounds are still wide")
	}}
	claims := run(ctx, []entry{{status: Proved, checks: []*check{stopped}}})
	rest, err := Run(ctx)
	require.NoError(t, err)
	claims = append(claims, rest...)
	for _, claim := range claims {
		require.Equal(t, Undecided, claim.Status, claim.ID)
		require.False(t, claim.Matched)
	}
	require.Equal(t, Unfinished, Worst(claims))
}

// The clock of a bubble stands still while a check computes, so the deadline falls where it is put.
func TestNoCheckStopsBeforeTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		slow := &check{run: func(ctx context.Context) (string, error) {
			if _, plansAhead := ctx.Deadline(); plansAhead {
				return "", errors.New("it kept some time in reserve")
			}
			brief, cancel := cutoff.Briefly(ctx, time.Second)
			defer cancel()
			<-brief.Done()
			return "", errors.New("it gave up")
		}}
		assert.Equal(t, Undecided, run(ctx, []entry{{status: Proved, checks: []*check{slow}}})[0].Status)
	})
}

func TestNoTimeLimitMakesAClaimDiffer(t *testing.T) {
	for limit := 100 * time.Microsecond; limit < 200*time.Millisecond; limit += limit / 2 {
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		claims, err := Run(ctx, "yzz-proposition-22")
		cancel()
		require.NoError(t, err)
		require.NotEqual(t, Different, claims[0].Status, claims[0].Evidence)
	}
}
