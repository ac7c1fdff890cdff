package expr

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mustDomain(t testing.TB, s string, where ...string) *Domain {
	t.Helper()
	d, err := ParseDomain(s, where...)
	require.NoError(t, err)
	return d
}

func TestDomainSpellings(t *testing.T) {
	for text, want := range map[string]string{
		"-9,inf": "[-9,inf)", "[-9, inf)": "[-9,inf)", "[−9,+∞]": "[-9,inf)", "(-inf,Infinity)": "(-inf,inf)", "(1+2)*3,10": "[9,10]",
		"[-1,1]x[0,2]": "[-1,1]x[0,2]", "[-1,1] X [0,2]": "[-1,1]x[0,2]", "[-1,1]×[-1,1]": "[-1,1]^2", "[-1,1]^784": "[-1,1]^784",
		"[-1,1]^2x[0,1]": "[-1,1]^2x[0,1]", "[0,1]²×[0,2]**2": "[0,1]^2x[0,2]^2", "[-pi,pi]": "[-pi,pi]", "[exp(1),max(3,4)]": "[exp(1),4]",
		" Disk\n": "disk", "[1,1]": "[1,1]", "[pi,π]": "[pi,pi]", "disk where x>0": "disk where 0<x",
		"[0,1]^2 where 0<=x+y≤1": "[0,1]^2 where 0<=x+y, x+y<=1", "[0,1]^2 where x=y": "[0,1]^2 where x<=y, y<=x",
		"[0,1]^2 where x<0 and y>=x && x-y<=0": "[0,1]^2 where x<0, x<=y, x<=y",
	} {
		assert.Equal(t, want, mustDomain(t, text).String())
		assert.Equal(t, want, mustDomain(t, want).String())
	}
}

func TestDomainShape(t *testing.T) {
	d := mustDomain(t, "[pi,pi]x[0,1]x[1/2,0.5]")
	assert.Equal(t, []bool{true, false, true}, []bool{d.Sides[0].IsFlat(), d.Sides[1].IsFlat(), d.Sides[2].IsFlat()})
	assert.True(t, d.Bounded())
	assert.Nil(t, d.Where)
	assert.False(t, mustDomain(t, "-inf,0").Bounded())

	d = mustDomain(t, "disk", "x>y")
	assert.Equal(t, "x^2+y^2-1;y-x", d.Where.String())
	assert.Equal(t, []bool{false, true}, d.Strict)
}

func TestBadDomains(t *testing.T) {
	for text, want := range map[string]string{
		"": "empty", "1": "not a box", "[1]": "not a box", "[0,1,2]": "not a box", "[0,1][0,1]": "not a box", "[0,1],[0,1]": "not a box",
		"disc": "or disk", "[0,1": "never closed", "[1,0]": "reversed: write [0,1]", "inf,0": "reversed", "[0,-inf]": "reversed",
		"[nan,1]": "NaN", "[0,1/0]": "undefined", "[0,x]": "constant is needed", "[0,inf)x[0,1]": "one input", "[0,inf)^2": "one input",
		"(0,1]": "write [0,1]", "(0,inf)": "write [0,inf)", "[0,1)": "square bracket", "[pi,2*(pi/2)]": "write them alike",
		"[0,1]^0": "whole number", "[0,1]^1.5": "whole number", "[0,1]^1000000000000": "limit",
		"[0,1] where x": "compares nothing", "[0,1] where y<1": "no variable y", "[0,1] where x!=0": "compare with", "[0,1] where x<=": "ends too early",
		"[0,1] where x<log(0)": "undefined", "[0,1] where": "empty", "[0,1] where x=<1": "unexpected",
	} {
		_, err := ParseDomain(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestContains(t *testing.T) {
	for _, c := range []struct {
		domain, point string
		inside        bool
	}{
		{"disk", "0.6,0.8", true}, {"disk", "0.6,0.8000000000000000000000000000001", false}, {"disk", "0", false},
		{"[-pi,pi]", "pi", true}, {"[-pi,pi]", "3.14159265358979323846264338327", true}, {"[-pi,pi]", "3.14159265358979323846264338328", false},
		{"-9,inf", "1e9999", true}, {"-9,inf", "-9.1", false}, {"[0,1] where x>0.1", "0.1", false}, {"[0,1] where x>=0.1", "0.1", true},
		{"[-1,1] where sqrt(x)<=1", "-1", false}, {"[0,1] where sin(x)<x", "1e-30", true},
	} {
		point, err := ParsePoint(c.point)
		require.NoError(t, err)
		assert.Equal(t, c.inside, mustDomain(t, c.domain).Contains(point), "%s in %s", c.point, c.domain)
	}
}
