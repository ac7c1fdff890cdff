package lemmas

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/minwidth/minwidth/certificate/fit"
	"github.com/minwidth/minwidth/number"
)

// folds reports whether a layer can bend the line in several places at once. The cells then
// hold more than the networks, so their best member is no witness.
func folds(p *fit.Problem) bool { return p.Slope.Sign() < 0 && p.Depth > 1 }

// mostFolds is the number of layers that the search for a folding network uses at most.
const mostFolds = 6

// bestFolded returns the better of the best single layer and what a random search finds.
func bestFolded(ctx context.Context, p *fit.Problem) []fit.Layer {
	shallow := *p
	shallow.Depth = 1
	s, _ := minimise(ctx, &shallow, 64)
	if s.best.cell.Left == nil {
		return straight(p)
	}
	best := s.best.polyline(p).layers(p)
	if p.Outer.Lo == nil && p.Outer.Hi == nil || s.best.distance.Sign() == 0 {
		return best
	}
	found := newFolder(p).search(ctx, p)
	if distance, _, err := p.Distance(context.WithoutCancel(ctx), found); found != nil && err == nil && distance != nil && distance.Cmp(s.best.distance) < 0 {
		return found
	}
	return best
}

// folder measures folding networks in floating point. A network is a list of folds in (-1,1):
// the sign of one is that of its weight, and its size places the knee in the layer's input range.
type folder struct {
	slope, target, lo, hi float64
	// infinite is the sign of the infinite end, or 0. The mirror image of the finite end stands
	// for that one, and moves out as far as the knees do.
	infinite float64
}

func newFolder(p *fit.Problem) folder {
	float := func(r *big.Rat) float64 { f, _ := r.Float64(); return f }
	f := folder{slope: float(p.Slope), target: float(p.TargetSlope)}
	switch lo, hi := p.Outer.Lo, p.Outer.Hi; {
	case lo == nil:
		f.lo, f.hi, f.infinite = -float(hi), float(hi), -1
	case hi == nil:
		f.lo, f.hi, f.infinite = float(lo), -float(lo), 1
	default:
		f.lo, f.hi = float(lo), float(hi)
	}
	return f
}

// search improves seeded random starts by random steps. It returns nil if the numbers overflow.
func (f folder) search(ctx context.Context, p *fit.Problem) []fit.Layer {
	const starts, steps = 24, 500
	random := rand.New(rand.NewPCG(1, 5))
	var best []float64
	least := math.Inf(1)
	for depth := 2; depth <= min(p.Depth, mostFolds); depth++ {
		for start := 0; start < starts && ctx.Err() == nil; start++ {
			folds := make([]float64, depth)
			for i := range folds {
				folds[i] = 2*random.Float64() - 1
			}
			if start%2 == 0 {
				copy(folds, best)
			}
			distance, _ := f.measure(folds)
			for range steps {
				next, size := slices.Clone(folds), math.Exp(-10*random.Float64())
				for i := range next {
					next[i] = max(-1, min(1, next[i]+size*random.NormFloat64()))
				}
				if d, _ := f.measure(next); d < distance {
					folds, distance = next, d
				}
			}
			if distance < least {
				best, least = folds, distance
			}
		}
	}
	if best == nil {
		return nil
	}
	_, found := f.measure(best)
	layers := slices.Repeat([]fit.Layer{{Weight: fit.Int(1), Bias: fit.Int(0)}}, p.Depth+1)
	for i, layer := range found {
		if i == len(best) {
			i = p.Depth
		}
		layers[i] = fit.Layer{Weight: shorten(layer[0]), Bias: shorten(layer[1])}
	}
	if f.infinite != 0 { // the tail must be exactly parallel to the target
		tail := fit.Int(int(f.infinite))
		goal := fit.LeakyReLU(p.TargetSlope, tail)
		for _, layer := range layers[:p.Depth] {
			tail = fit.LeakyReLU(p.Slope, tail.Mul(layer.Weight))
		}
		layers[p.Depth].Weight = goal.Quo(tail)
	}
	return layers
}

func shorten(x float64) fit.Surd {
	exact := fit.Rat(new(big.Rat).SetFloat64(x))
	slack := exact.Abs().Quo(fit.Int(1e9))
	return fit.Rat(number.ShortestDecimal(near(exact.Sub(slack), 0), near(exact.Add(slack), 0)))
}

// measure returns the distance of the folds under their best output layer, and all the layers.
func (f folder) measure(folds []float64) (float64, [][2]float64) {
	xs, ys := []float64{f.lo, 0, f.hi}, []float64{f.lo, 0, f.hi}
	var layers [][2]float64
	tail := f.infinite // the slope towards the infinite end
	for _, fold := range folds {
		low, high := slices.Min(ys), slices.Max(ys)
		weight, knee := math.Copysign(1, fold), low+math.Abs(fold)*(high-low)
		layers = append(layers, [2]float64{weight, -weight * knee})
		if last := len(xs) - 1; f.infinite > 0 && (ys[last]-knee)*tail < 0 {
			xs, ys = append(xs, xs[last]+(knee-ys[last])/tail), append(ys, knee)
		} else if f.infinite < 0 && (ys[0]-knee)*tail < 0 {
			xs, ys = slices.Insert(xs, 0, xs[0]-(knee-ys[0])/tail), slices.Insert(ys, 0, knee)
		}
		tail = max(weight*tail, f.slope*weight*tail)
		for i := len(xs) - 1; i > 0; i-- {
			if u, v := ys[i-1]-knee, ys[i]-knee; u*v < 0 {
				xs, ys = slices.Insert(xs, i, (xs[i-1]*v-xs[i]*u)/(v-u)), slices.Insert(ys, i, knee)
			}
		}
		for i, y := range ys {
			ys[i] = max(weight*(y-knee), f.slope*weight*(y-knee))
		}
	}
	targets := xs
	for i, x := range xs {
		targets[i] = max(x, 0) + f.target*min(x, 0)
	}
	// The spread of weight·y - target is convex in the weight: bisect on its slope.
	reach := 2 * (slices.Max(targets) - slices.Min(targets)) / (slices.Max(ys) - slices.Min(ys))
	var weight, low, high float64
	steps := 32
	if f.infinite != 0 { // the tail leaves no choice
		weight, reach, steps = (max(f.infinite, 0)+f.target*min(f.infinite, 0))/tail, 0, 1
	}
	for range steps {
		low, high = math.Inf(1), math.Inf(-1)
		var atLow, atHigh float64
		for i, y := range ys {
			e := weight*y - targets[i]
			if e < low {
				low, atLow = e, y
			}
			if e > high {
				high, atHigh = e, y
			}
		}
		reach /= 2
		weight -= math.Copysign(reach, atHigh-atLow)
	}
	if total := weight + low + high + slices.Max(ys); math.IsNaN(total) || math.IsInf(total, 0) {
		return math.Inf(1), nil
	}
	return (high - low) / 2, append(layers, [2]float64{weight, -(low + high) / 2})
}
