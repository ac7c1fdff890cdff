package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Ridge is the map v ↦ v + p(Normal·v). Its profile p is a uniform cubic spline, which goes on
// straight past its ends.
type Ridge struct {
	Normal []float64
	// lo and hi are the ends of the spline.
	lo, hi float64
	cells  int
	// controls has cells+3 points, one after another.
	controls []float64
}

// Profile adds a function of one variable to a vector.
type Profile func(sum []float64, s float64)

func (r *Ridge) size() int { return len(r.controls) / (r.cells + 3) }

func (r *Ridge) step() float64 { return (r.hi - r.lo) / float64(r.cells) }

func (r *Ridge) control(i int) []float64 { return r.controls[i*r.size():][:r.size()] }

// basis returns the first of the four control points that matter at s, and their weights in the
// profile and in its slope.
func (r *Ridge) basis(s float64) (first int, weights, slopes [4]float64) {
	step := r.step()
	place := (s - r.lo) / step
	inside := 0.0
	if place > 0 {
		inside = min(place, float64(r.cells))
	}
	first = min(int(inside), r.cells-1)
	t := inside - float64(first)
	u := 1 - t
	weights = [4]float64{u * u * u / 6, 2.0/3 - t*t*(1-t/2), 2.0/3 - u*u*(1-u/2), t * t * t / 6}
	slopes = [4]float64{-u * u / 2, t * (1.5*t - 2), u * (2 - 1.5*u), t * t / 2}
	for i := range slopes {
		weights[i] += (place - inside) * slopes[i]
		slopes[i] /= step
	}
	return first, weights, slopes
}

// Add is the ridge's [Profile].
func (r *Ridge) Add(sum []float64, s float64) {
	first, w, _ := r.basis(s)
	n := len(sum)
	c := r.controls[first*n:]
	for k := range sum {
		sum[k] += w[0]*c[k] + w[1]*c[n+k] + w[2]*c[2*n+k] + w[3]*c[3*n+k]
	}
}

// regridded returns nearly the same ridge on other cells. A cubic polynomial would stay as it is.
func (r *Ridge) regridded(lo, hi float64, cells int) Ridge {
	n := r.size()
	next := Ridge{slices.Clone(r.Normal), lo, hi, cells, make([]float64, (cells+3)*n)}
	step, value := next.step(), make([]float64, n)
	for i := range cells + 3 {
		for offset, weight := range [3]float64{-1.0 / 6, 8.0 / 6, -1.0 / 6} {
			clear(value)
			r.Add(value, lo+float64(i+offset-2)*step)
			floats.AddScaled(next.control(i), weight, value)
		}
	}
	return next
}

// Ridges is like a [Flow] with ridges for units. In the shape of [Couplings] it is a sum of ridge
// functions. In that of [Invertible] each ridge moves its own side monotonically.
type Ridges struct {
	Shape
	List    []Ridge
	Readout [][]float64
	// Ranges has the least and the greatest value of each side, in a result.
	Ranges [][2]float64
}

func (f *Ridges) clone() *Ridges {
	g := &Ridges{Shape: f.Shape, List: slices.Clone(f.List), Ranges: f.Ranges}
	for i := range g.List {
		r := &g.List[i]
		r.Normal, r.controls = slices.Clone(r.Normal), slices.Clone(r.controls)
	}
	for _, row := range f.Readout {
		g.Readout = append(g.Readout, slices.Clone(row))
	}
	return g
}

func (f *Ridges) newPass() *pass { return f.Shape.newPass(len(f.List), len(f.Readout)) }

// run evaluates the ridges, with these profiles in place of their own unless that is nil.
func (f *Ridges) run(p *pass, input []float64, profiles []Profile) {
	clear(p.v)
	copy(p.v, input)
	read, written := p.v[:f.Read], p.v[f.Write:]
	for j := range f.List {
		r := &f.List[j]
		copy(p.states[j*f.Read:], read)
		p.sides[j] = floats.Dot(r.Normal, read)
		if profiles == nil {
			r.Add(written, p.sides[j])
		} else {
			profiles[j](written, p.sides[j])
		}
	}
	for k, row := range f.Readout {
		p.out[k] = row[f.Width] + floats.Dot(row[:f.Width], p.v)
	}
}

// With returns the function that the ridges give with other profiles. Each call of it overwrites
// the last result.
func (f *Ridges) With(profiles []Profile) func(input []float64) []float64 {
	p := f.newPass()
	return func(input []float64) []float64 {
		f.run(p, input, profiles)
		return p.out
	}
}

// extent is the range of a side.
type extent struct{ lo, hi float64 }

func emptyExtent() extent { return extent{math.Inf(1), math.Inf(-1)} }

func (e *extent) include(s float64) { e.lo, e.hi = min(e.lo, s), max(e.hi, s) }

// widened leaves room for what the samples miss, and is never a point.
func (e extent) widened() (lo, hi float64) {
	margin := max((e.hi-e.lo)/64, 1e-6)
	return e.lo - margin, e.hi + margin
}
