package approximate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/fit"
	"github.com/minwidth/minwidth/approximate/internal/machine"
	"github.com/minwidth/minwidth/approximate/internal/sample"
)

// splineShare is the part of a tolerance that goes to smooth ridges. The rest is for their profiles.
const splineShare = 0.3

// ridges are fitted ridges with profiles that a dialect can make.
type ridges struct {
	*fit.Ridges
	profiles []profile
	// tol is that of each profile, and miss the error of the whole at the samples.
	tol, miss float64
}

// side returns the side of ridge i that runs over [-1,1].
func (r *ridges) side(i int) (normal []float64, offset float64) {
	lo, hi := r.Ranges[i][0], r.Ranges[i][1]
	return scaled(2/(hi-lo), r.List[i].Normal), -(hi + lo) / (hi - lo)
}

func (r *ridges) units() (count int) {
	for _, p := range r.profiles {
		count += len(p.units)
	}
	return count
}

// function is as [fit.Ridges.With] for the profiles.
func (r *ridges) function() func([]float64) []float64 {
	adds := make([]fit.Profile, len(r.profiles))
	for i, p := range r.profiles {
		lo, hi := r.Ranges[i][0], r.Ranges[i][1]
		adds[i] = func(sum []float64, s float64) { p.add(sum, (2*s-hi-lo)/(hi-lo)) }
	}
	return r.With(adds)
}

// pursue fits smooth ridges to the points, and gives them the coarsest profiles that stay within
// tol. Failing that it returns a near miss, or nil.
func (j *job) pursue(
	ctx context.Context, d machine.Dialect, p *fit.Pursuit, points []sample.Point, tol float64,
) *ridges {
	const rounds = 6
	tol *= 0.85 // a deep network needs more room to be certified quickly
	smooth, reached := p.Reach(ctx, splineShare*tol)
	if reached > 0.8*tol {
		tol = 1.5 * reached
	}
	// The errors of the profiles seldom peak together, so their tolerance is found by trial.
	var best *ridges
	each := (tol - reached) / math.Sqrt(float64(len(smooth.List)+1))
	for range rounds {
		r := j.withProfiles(ctx, d, smooth, points, each)
		if r == nil {
			break
		}
		if best == nil || best.miss > tol && r.miss < best.miss || r.miss <= tol && r.tol > best.tol {
			best = r
		}
		if 0.85*tol <= r.miss && r.miss <= tol {
			break
		}
		each *= min(max((0.93*tol-reached/2)/(r.miss-reached/2), 0.2), 3)
	}
	return best
}

// pursuer returns a function that takes one pursuit of the target further at each call, and takes
// in the points that have been missed.
func (j *job) pursuer(
	d machine.Dialect, start func(context.Context) *fit.Pursuit,
) func(context.Context, float64) *ridges {
	var pursuit *fit.Pursuit
	joined := 0
	return func(ctx context.Context, tol float64) *ridges {
		if pursuit == nil {
			pursuit = start(ctx)
		}
		for ; joined < len(j.missed); joined++ {
			pursuit.Join(j.missed[joined])
		}
		return j.pursue(ctx, d, pursuit, slices.Concat(j.points, j.missed), tol)
	}
}

// withProfiles returns nil if the profiles fold, are too many layers, or ctx ends.
func (j *job) withProfiles(
	ctx context.Context, d machine.Dialect, smooth *fit.Ridges, points []sample.Point, tol float64,
) *ridges {
	r := &ridges{Ridges: smooth, tol: tol}
	for i, ridge := range smooth.List {
		lo, hi := smooth.Ranges[i][0], smooth.Ranges[i][1]
		curve := func(u float64) []float64 {
			value := make([]float64, smooth.Width-smooth.Write)
			ridge.Add(value, lo+(hi-lo)*(u+1)/2)
			return value
		}
		var normal []float64
		if smooth.Write == 0 {
			normal, _ = r.side(i)
		}
		p := j.profileOf(ctx, d, curve, normal, tol/r.gain())
		r.profiles = append(r.profiles, p)
		folds := normal != nil && d.Style != machine.Curved && !p.rises(normal)
		if folds || j.tooDeep(r.units(), nil) || ctx.Err() != nil {
			return nil
		}
	}
	f := r.function()
	for _, p := range points {
		if ctx.Err() != nil {
			return nil
		}
		r.miss = max(r.miss, floats.Distance(f(p.U), p.Y, math.Inf(1)))
	}
	return r
}

// gain returns how much the readout magnifies the registers that are written.
func (r *ridges) gain() (gain float64) {
	for _, row := range r.Readout {
		gain = max(gain, floats.Norm(row[r.Write:r.Width], 2))
	}
	return gain
}

// addTo adds a sum of ridges of the first registers to those that follow. The rest are spare.
func (r *ridges) addTo(m *machine.Machine, j *job, then sequel) {
	outputs := span(r.Write, r.Width)
	var units []fit.Unit
	for k, row := range r.Readout {
		m.Add(outputs[k], m.Form(row[r.Width], row[:r.Read]...))
	}
	for i, p := range r.profiles {
		normal, offset := r.side(i)
		p.addLine(m, m.Form(offset, normal...), r.Write)
		units = append(units, p.unitsAlong(normal, offset)...)
	}
	if m.Style == machine.Curved {
		addTerms(m, units, outputs, m.Width-r.Width)
		return
	}
	for i, u := range units {
		length := floats.Norm(u.Normal, 2)
		units[i] = fit.Unit{Normal: unit(u.Normal), Offset: u.Offset / length, Push: scaled(length, u.Push)}
	}
	// Hinges of different ridges can share a layer.
	slices.SortStableFunc(units, func(u, v fit.Unit) int { return cmp.Compare(u.Offset, v.Offset) })
	j.couple(m, units, outputs, span(r.Width, m.Width), then)
}

// ridgeSum keeps the inputs, and adds to the outputs a sum of functions of one direction each.
func (j *job) ridgeSum(d machine.Dialect) route {
	name := map[machine.Style]string{
		machine.Kink:      "a sum of ridge functions, by additive couplings",
		machine.Rectifier: "a sum of ridge functions, by hinges in spare neurons",
		machine.Curved:    "a sum of ridge functions, by terms in a spare neuron (Kidger and Lyons's register model)",
	}[d.Style]
	pursue := j.pursuer(d, func(context.Context) *fit.Pursuit {
		return fit.NewPursuit(fit.Couplings(j.inputs, j.outputs), nil, j.points, j.target.Random)
	})
	return route{name, d, func(ctx context.Context, tol float64) *plan {
		r := pursue(ctx, tol)
		if r == nil {
			return nil
		}
		return &plan{miss: r.miss, run: func(m *machine.Machine) []machine.Form {
			r.addTo(m, j, nothingFollows)
			return j.outputRegisters(m)
		}}
	}}
}

// terms is ridgeSum for a Curved dialect and one input, whose profile is the target itself.
func (j *job) terms() route {
	const name = "a sum of terms in a spare neuron (Kidger and Lyons's register model)"
	return route{name, j.dialect, func(ctx context.Context, tol float64) *plan {
		const rows, finest = 4000, 1e-6
		trace := j.trace(ctx, max(tol/4, finest*j.size)/chordShare)
		fitted := slices.Clone(j.missed)
		for i := 0; i < len(trace)-1; i += 1 + len(trace)/rows {
			fitted = append(fitted, trace[i])
		}
		fitted = append(fitted, trace[len(trace)-1])
		slices.SortFunc(fitted, func(p, q sample.Point) int { return slices.Compare(p.U, q.U) })
		p := j.termsOf(ctx, fitted, 0.9*tol)
		miss := 0.0
		for _, point := range fitted {
			value := make([]float64, j.outputs)
			p.add(value, point.U[0])
			miss = max(miss, floats.Distance(value, point.Y, math.Inf(1)))
		}
		return &plan{miss: miss, run: func(m *machine.Machine) []machine.Form {
			p.addLine(m, m.Register(0), 1)
			addTerms(m, p.units, span(1, 1+j.outputs), j.Width-1-j.outputs)
			return j.outputRegisters(m)
		}}
	}}
}
