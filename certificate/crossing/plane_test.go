package crossing_test

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minwidth/minwidth/certificate/crossing"
)

const (
	square = "x^2-y^2;2*x*y"
	cube   = "x^3-3*x*y^2;3*x^2*y-y^3"
)

func unitCircleAt(x string) crossing.Ellipse {
	return crossing.Ellipse{Center: [2]string{x, "0"}, Radii: [2]string{"1", "1"}}
}

// chords is a certificate for z². With |c| = |u| = 1/2 the difference is 4cu, whose least sup norm
// is 1/√2, so the best margin is √2/4 = 0.353553….
func chords() certificate {
	return certificate{
		crossing.Claim{Target: square, Domain: "[-1,1]^2", Width: 3, Margin: "0.34"},
		crossing.Proof{Method: crossing.ByChords, Chords: &crossing.Chords{
			Ellipse: unitCircleAt("0"), Share: "1/2", Winding: 1,
		}},
	}
}

// loop is a certificate for z², which takes the unit circle to itself: the best margin is 1/√2 = 0.707106….
func loop() certificate {
	return certificate{
		crossing.Claim{Target: square, Domain: "[-1,1]^2", Width: 2, Margin: "0.7071"},
		crossing.Proof{Method: crossing.ByLoops, Loops: []crossing.Loop{
			{Ellipse: unitCircleAt("0"), Around: [2]string{"0", "0"}, Winding: 2},
		}},
	}
}

// fold is a certificate for (|x|, y), which moves each circle rigidly: the best margin is again 1/√2.
func fold() certificate {
	around := [2]string{"2", "0"}
	return certificate{
		crossing.Claim{Target: "abs(x);y", Domain: "[-3,3]^2", Width: 2, Margin: "0.7071"},
		crossing.Proof{Method: crossing.ByLoops, Loops: []crossing.Loop{
			{Ellipse: unitCircleAt("2"), Around: around, Winding: 1},
			{Ellipse: unitCircleAt("-2"), Around: around, Winding: -1},
		}},
	}
}

// mutation changes a sound certificate. If refusal is empty it stays sound.
type mutation struct {
	change  func(*certificate)
	refusal string
}

func mutate(t *testing.T, sound func() certificate, mutations map[string]mutation) {
	for name, m := range mutations {
		c := sound()
		m.change(&c)
		text, err := json.Marshal(c)
		require.NoError(t, err)
		var back certificate
		require.NoError(t, json.Unmarshal(text, &back))
		if m.refusal == "" {
			assert.NoError(t, back.check(), name)
		} else {
			assert.ErrorContains(t, back.check(), m.refusal, name)
		}
	}
}

func margin(text string) func(*certificate) { return func(c *certificate) { c.Claim.Margin = text } }
func domain(text string) func(*certificate) { return func(c *certificate) { c.Claim.Domain = text } }
func target(text string) func(*certificate) { return func(c *certificate) { c.Claim.Target = text } }
func width(w int) func(*certificate)        { return func(c *certificate) { c.Claim.Width = w } }
func share(text string) func(*certificate) {
	return func(c *certificate) { c.Proof.Chords.Share = text }
}

func TestChords(t *testing.T) {
	const outside, tooClose = "not shown to end in the domain", "twice the margin apart"
	// With a share of 1/4 the chords end in the ring from 1/2 to 1, and |4cu| = 3/4.
	ring := func(hole string) func(*certificate) {
		return func(c *certificate) {
			c.Claim.Domain, c.Claim.Margin, c.Proof.Chords.Share = "[-1,1]^2 where x^2+y^2>="+hole, "0.25", "1/4"
		}
	}
	// For z³ the difference is 2u(3c²+u²), which winds twice.
	cubed := func(winding int) func(*certificate) {
		return func(c *certificate) { c.Claim.Target, c.Claim.Margin, c.Proof.Chords.Winding = cube, "0.1", winding }
	}
	// Adding 0.8y changes no horizontal chord's difference, and moves a vertical one's to 0.2 from the origin.
	tilted := func(margin string) func(*certificate) {
		return func(c *certificate) { c.Claim.Target, c.Claim.Margin = square+"+0.8*y", margin }
	}
	mutate(t, chords, map[string]mutation{
		"margin just small enough":   {margin("0.3532"), ""},
		"margin just too large":      {margin("0.353554"), tooClose},
		"too large at another angle": {tilted("0.2"), tooClose},
		"small enough at all angles": {tilted("0.02"), ""},
		"even winding":               {cubed(2), "even winding number"},
		"even winding called odd":    {cubed(3), "is 2, not 3"},
		"other sense":                {func(c *certificate) { c.Proof.Chords.Winding = -1 }, "is 1, not -1"},
		"injective":                  {target("x;y"), "is 0, not 1"},
		"lifts":                      {target("x^2;y"), tooClose},
		"jumps":                      {target("x^2-y^2+0.01*atan2(y,x-2);2*x*y"), "must be continuous"},
		"undefined":                  {target("x^2-y^2+0*log(x^2+y^2);2*x*y"), "undefined"},
		"pairs leave the box":        {domain("[-1,1]x[-0.9999,1]"), outside},
		"pairs leave the disk":       {domain("[-1,1]^2 where x^2+y^2<=0.9999"), outside},
		"pairs leave at a corner":    {domain("[-1,1]^2 where x-y<=1.414"), outside},
		"corner clear":               {domain("[-1,1]^2 where x-y<=1.415"), ""},
		"pairs meet a pinhole":       {domain("[-1,1]^2 where (x+0.3)^2+(y+0.6)^2>0"), outside},
		"centre missing":             {domain("[-1,1]^2 where x^2+y^2>0"), outside},
		"hole within the ring":       {ring("0.24"), ""},
		"hole into the ring":         {ring("0.2501"), outside},
		"no half-chord":              {share("1"), "strictly between"},
		"no midpoints":               {share("0"), "strictly between"},
		"share past 1":               {share("3"), "strictly between"},
		"share unreadable":           {share("x"), "the share"},
		"flat ellipse":               {func(c *certificate) { c.Proof.Chords.Radii[1] = "0" }, "not positive"},
		"negative radius":            {func(c *certificate) { c.Proof.Chords.Radii[0] = "-1" }, "not positive"},
		"no chords":                  {func(c *certificate) { c.Proof.Chords = nil }, "no chords"},
		"width 2":                    {width(2), ""},
		"width 4":                    {width(4), "does not serve"},
		"no width":                   {width(0), "common point"},
		"three outputs":              {target(square + ";x"), "two outputs"},
		"three inputs":               {domain("[-1,1]^3"), "two inputs"},
		"boxes too": {
			func(c *certificate) { c.Claim.First = crossing.Box{{"0", "1"}} },
			"no product or boxes",
		},
	})
}

func TestOneLoop(t *testing.T) {
	mutate(t, loop, map[string]mutation{
		"margin just small enough": {margin("0.7071067"), ""},
		"margin just too large":    {margin("0.7071068"), "keep the margin"},
		"winds once": {
			func(c *certificate) { c.Claim.Target, c.Proof.Loops[0].Winding = "x;y", 1 },
			"at least twice",
		},
		"once called twice":   {target("x;y"), "is 1, not 2"},
		"point outside":       {func(c *certificate) { c.Proof.Loops[0].Around[0] = "5" }, "is 0, not 2"},
		"leaves the box":      {domain("[-1,0.9999]x[-1,1]"), "lie in the domain"},
		"leaves a constraint": {domain("[-1,1]^2 where x+y>=-1.414"), "lie in the domain"},
		"round a hole":        {domain("[-1,1]^2 where x^2+y^2>=0.9"), ""},
		"no loop":             {func(c *certificate) { c.Proof.Loops = nil }, "at least twice"},
		"width 3":             {width(3), "does not serve"},
	})
}

func TestTwoLoops(t *testing.T) {
	mutate(t, fold, map[string]mutation{
		"margin just small enough": {margin("0.7071067"), ""},
		"margin just too large":    {margin("0.7071068"), "keep the margin"},
		"same sense":               {func(c *certificate) { c.Proof.Loops[1] = c.Proof.Loops[0] }, "clockwise"},
		"first alone":              {func(c *certificate) { c.Proof.Loops = c.Proof.Loops[:1] }, "clockwise"},
		"second is false": {
			func(c *certificate) { c.Claim.Target = "x;y"; c.Proof.Loops[1].Around[0] = "-2" },
			"is 1, not -1",
		},
		// On two separate pieces, an injective map may have both orientations.
		"domain in two pieces": {domain("[-3,3]^2 where abs(x)>=0.5"), "lie in the domain"},
		"width 3":              {width(3), "does not serve"},
	})
}

func TestAWidthIsNoPartOfOtherClaims(t *testing.T) {
	for method, c := range sound() {
		c.Claim.Width = 3
		assert.Error(t, c.check(), method)
	}
}

func TestContextEndsTheCheckOfAPlaneMap(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []certificate{chords(), loop(), fold()} {
		assert.ErrorIs(t, crossing.Check(ctx, c.Claim, c.Proof), context.Canceled)
	}
}
