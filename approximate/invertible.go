package approximate

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/convert"
	"github.com/minwidth/minwidth/network"
)

// flowUnits is the most hinges in a fitted flow.
const flowUnits = 600

// invertible composes up to limit hinges of all the registers. Each moves points along one
// direction, and monotonically, so in a suitable basis it is a single-coordinate transformation.
// With a fixed slope they are shears, each a bend and its undoing.
func (j *job) invertible(d machine.Dialect, limit int) route {
	name := "a fitted flow of hinges" + extra(d, "")
	grow := j.grower(fit.Invertible(j.Width-d.Spares(), d.Ratio > 0), span(0, j.outputs), limit)
	return route{name, d, func(ctx context.Context, tol float64) *plan {
		flow, miss := grow(ctx, tol)
		return &plan{miss: miss, run: func(m *machine.Machine) []machine.Form {
			for _, u := range flow.Units {
				m.Turn(m.Hinge(m.Form(u.Offset, u.Normal...), u.Push...))
			}
			return readOut(m, flow.Readout)
		}}
	}}
}

// converted fits a flow with free slopes to half of the tolerance, and spends the rest of eps on
// changing it to the fixed slope. Shears cannot do that work if they have no room to spare,
// since they keep volume.
func (j *job) converted() route {
	free := j.invertible(machine.DialectOf(activation.Family{Kind: activation.LeakyReLU}), flowUnits)
	return route{free.name + ", converted to one slope (Theorem 14)", free.dialect, func(ctx context.Context, tol float64) *plan {
		p := free.fit(ctx, tol/2)
		if p.miss >= tol {
			return nil
		}
		p.convert = func(net *network.Network) *network.Network {
			result, err := convert.To(ctx, net, j.Act, j.Domain, new(big.Rat).SetFloat64(tol-p.miss), convert.Options{})
			if err != nil {
				j.obstacle = "one fixed slope would take too many layers at this width, unlike a family whose layers choose their own"
				return nil
			}
			return result.Network
		}
		return p
	}}
}
