package convert

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/certificate/composed"
	"github.com/minwidth/minwidth/construct"
	"github.com/minwidth/minwidth/interval"
)

// imitation is a chain of the new activation that is close to an old one.
type imitation struct {
	composed.Chain
	name     string
	isSeries bool // as in composed.Part
}

// checkRoute says why no chain of the family imitates act, and what does.
func checkRoute(act activation.Activation, to activation.Family) error {
	makesReLU := construct.MakesLeaky(to)
	switch {
	case makesReLU:
	case to.Fixed == nil:
		makesReLU = true
	case to.Kind != activation.Identity:
		_, _, toClamp := to.Fixed.Clamp()
		_, toExponential := to.Fixed.Exponential()
		makesReLU = toClamp || toExponential || to.Fixed.ApproachesReLU()
	}
	_, _, isClamp := clampOf(act)
	_, isLinear := act.Linear()
	switch {
	case !act.Monotone() && !isLinear:
		return fmt.Errorf("%s is not increasing, so no known construction converts it; "+
			"train a new network in its place, or change only the padding, the rank or the file format", act)
	case act.Monotone() && construct.MakesLeaky(to), isClamp && makesReLU:
		return nil
	case makesReLU:
		return errNeedsSpare
	}
	return fmt.Errorf("no known construction makes %s out of %s; "+
		"convert to leakyrelu (with a positive slope other than 1), relu, elu, celu, selu or softplus", act, to)
}

// clampOf is Clamp, for leakyrelu:0 too.
func clampOf(act activation.Activation) (low, high *big.Rat, ok bool) {
	if act.Kind() == activation.LeakyReLU && act.Params()[0].Sign() == 0 {
		return act.Params()[0], nil, true
	}
	return act.Clamp()
}

// rescaling returns act as one layer of the family, if it is one up to affine maps.
func rescaling(act activation.Activation, to activation.Family) (composed.Chain, bool) {
	old, member := composed.Standard(act), act
	switch {
	case to.Fixed != nil:
		member = *to.Fixed
	case to.Kind == act.Kind():
	case to.Kind == activation.SELU && old.Steps[0].Act.Kind() == activation.ELU:
		member, _ = activation.New(to.Kind, big.NewRat(1, 1), old.Steps[0].Act.Params()[0])
	case to.Kind == activation.CELU:
		member, _ = activation.New(to.Kind, big.NewRat(1, 1))
	case to.Kind == activation.LeakyReLU:
		return composed.Chain{}, false
	default:
		member = old.Steps[0].Act
	}
	next := composed.Standard(member)
	entry := next.Steps[0].Map.Inverse().After(old.Steps[0].Map)
	chain := composed.Chain{Steps: []composed.Step{{Map: entry, Act: member}}, Exit: old.Exit.After(next.Exit.Inverse())}
	return chain, member.Kind() == to.Kind && next.Steps[0].Act.Equal(old.Steps[0].Act)
}

// takesSeries reports whether a LeakyReLU becomes the series of Appendix B.3, which is slow to build.
func (c *conversion) takesSeries() bool {
	return c.Paper && c.to.Fixed == nil && (c.to.Kind == activation.ELU || c.to.Kind == activation.SELU)
}

// imitate returns a chain within eps of act on z. With sizeOnly, a series has just the right length.
func (c *conversion) imitate(ctx context.Context, act activation.Activation, z *interval.Interval, eps *big.Rat, sizeOnly bool) (imitation, error) {
	if chain, ok := rescaling(act, c.to); ok {
		return imitation{Chain: chain, name: "the same activation up to scale"}, nil
	}
	request := construct.Request{Act: c.to, Slope: new(big.Rat), Range: spanAround(z), Eps: eps, Tol: big.NewRat(1, 1000)}
	if !c.Paper {
		request.Method = construct.Compact
	}
	if low, high, ok := clampOf(act); ok {
		return clamp(ctx, request, low, high, z)
	}
	if act.Kind() != activation.LeakyReLU {
		built, err := construct.Increasing(act, request)
		if err != nil {
			return imitation{}, err
		}
		return imitation{Chain: chainOf(built), name: built.Name}, nil
	}
	request.Slope = act.Params()[0]
	if sizeOnly && c.takesSeries() {
		depth, err := request.Theorem16Depth()
		return imitation{Chain: composed.Chain{Steps: slices.Repeat([]composed.Step{{Act: act}}, depth)}}, err
	}
	built, err := construct.Build(ctx, request)
	if err != nil {
		return imitation{}, err
	}
	made := imitation{Chain: chainOf(built), name: "Theorem 14"}
	switch {
	case c.to.Fixed == nil:
		made.name, made.isSeries = "Theorem 16", c.takesSeries()
	case c.to.Kind != activation.LeakyReLU:
		made.name += " on the kink of " + c.to.String()
	}
	return made, nil
}

// clamp imitates low + ReLU(x - low) and then high - ReLU(high - x), for the ends that z passes.
func clamp(ctx context.Context, request construct.Request, low, high *big.Rat, z *interval.Interval) (imitation, error) {
	var corners []composed.Map // each takes a ReLU's output to the clamp's
	if span := request.Range; low != nil && (span.Lo == nil || span.Lo.Cmp(low) < 0) {
		corners = append(corners, composed.Map{Scale: big.NewRat(1, 1), Shift: low})
	}
	if span := request.Range; high != nil && (span.Hi == nil || span.Hi.Cmp(high) > 0) {
		corners = append(corners, composed.Map{Scale: big.NewRat(-1, 1), Shift: high})
	}
	made := imitation{Chain: composed.Chain{Exit: composed.Identity()}, name: "Theorem 20"}
	request.Eps = scaled(request.Eps, 1, int64(max(len(corners), 1)))
	for _, corner := range corners {
		u := corner.Inverse().Enclose(z)
		request.Range = spanAround(u)
		built, err := construct.Build(ctx, request)
		if err != nil {
			return made, err
		}
		made.Append(composed.Chain{Exit: corner.Inverse()})
		made.Append(chainOf(built))
		made.Append(composed.Chain{Exit: corner})
		u.Max(u, interval.New(u.Prec()))
		z = corner.Enclose(u.Add(u, plusOrMinus(request.Eps, u.Prec())))
	}
	return made, nil
}

func chainOf(built *construct.Construction) composed.Chain {
	steps := make([]composed.Step, len(built.Network.Layers))
	for i, l := range built.Network.Layers {
		steps[i].Map.Scale, _ = l.Weights[0].Rat()
		steps[i].Map.Shift, _ = l.Bias[0].Rat()
		steps[i].Act = l.Activations[0]
	}
	last := len(steps) - 1
	return composed.Chain{Steps: steps[:last], Exit: steps[last].Map}
}
