package fit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/minwidth/minwidth/approximate/internal/sample"
)

// maxTerms is the most terms in one sum. The work grows as their square.
const maxTerms = 1000

// Terms fits a trace with a line plus units that push by sigma(Normal·u + Offset), by orthogonal
// least squares: each new term is the best of some tried near a large error. Such sums are dense
// unless sigma is a polynomial (Leshno, Lin, Pinkus and Schocken). It stops at an error of tol,
// when twice the terms gain little, or when ctx ends.
func Terms(
	ctx context.Context, sigma func(float64) float64, trace []sample.Point, tol float64, random *rand.Rand,
) (Edge, []Unit) {
	s := newTermSum(sigma, trace, tol)
	markTerms, markError := 0, math.Inf(1)
	for len(s.units) < min(maxTerms, len(trace)/3) && ctx.Err() == nil {
		worst, at := s.worst(random)
		if len(s.units) >= 2*markTerms+60 {
			if worst > 0.9*markError {
				break
			}
			markTerms, markError = len(s.units), worst
		}
		if worst <= tol {
			break
		}
		unit, size := s.bestNear(at, random)
		s.units = append(s.units, unit)
		s.sizes = append(s.sizes, size)
		s.extend(s.column(unit), s.ridge)
	}
	return s.solve()
}

// termSum is a QR factorisation that grows by columns. Below the rows of the trace each column has
// one of its own, which penalises its coefficient, so that the terms do not cancel wildly.
type termSum struct {
	sigma func(float64) float64
	trace []sample.Point
	ridge float64
	units []Unit
	// sizes has the largest value of each unit, by which its column is divided.
	sizes []float64
	// q and r are by columns; those of the line come first. For each output, residuals has what
	// they leave and shares its products with q.
	q, r, residuals, shares [][]float64
}

func newTermSum(sigma func(float64) float64, trace []sample.Point, tol float64) *termSum {
	const largestCoefficient = 30 // over the size of the target
	s := &termSum{sigma: sigma, trace: trace, shares: make([][]float64, len(trace[0].Y))}
	s.ridge = tol * math.Sqrt(float64(len(trace))) / (largestCoefficient * max(Radius(trace), tol))
	sampled := func(f func(p sample.Point) float64) []float64 {
		column := make([]float64, len(trace))
		for i, p := range trace {
			column[i] = f(p)
		}
		return column
	}
	for k := range s.shares {
		s.residuals = append(s.residuals, sampled(func(p sample.Point) float64 { return p.Y[k] }))
	}
	const tiny = 1e-12
	s.extend(sampled(func(sample.Point) float64 { return 1 }), tiny)
	s.extend(sampled(func(p sample.Point) float64 { return p.U[0] }), tiny)
	return s
}

// worst returns the largest error, and the index of a point whose error is large.
func (s *termSum) worst(random *rand.Rand) (worst float64, at int) {
	loudest := 0.0
	for _, residual := range s.residuals {
		for i, e := range residual[:len(s.trace)] {
			worst = max(worst, math.Abs(e))
			if drawn := math.Abs(e) * (1 + random.Float64()/4); drawn > loudest {
				loudest, at = drawn, i
			}
		}
	}
	return worst, at
}

// bestNear tries units of every steepness about a point, and then variations of the best. It
// returns that with its largest value.
func (s *termSum) bestNear(at int, random *rand.Rand) (best Unit, size float64) {
	const fresh, varied, gentlest = 12, 12, 0.5
	// The samples could not follow a unit that is any steeper.
	from, to := s.trace[max(at-2, 0)].U[0], s.trace[min(at+2, len(s.trace)-1)].U[0]
	steepest := max(2/(to-from), gentlest)
	most := -1.0
	for i := range fresh + varied {
		steep := gentlest * math.Pow(steepest/gentlest, (float64(i)+random.Float64())/fresh)
		centre := s.trace[at].U[0] + random.NormFloat64()/steep
		if i >= fresh {
			steep = min(best.Normal[0]*math.Exp(random.NormFloat64()/6), steepest)
			centre = -best.Offset/best.Normal[0] + random.NormFloat64()/(3*steep)
		}
		unit := Unit{Normal: []float64{steep}, Offset: -steep * centre}
		if gain := s.gain(s.column(unit)); gain > most || i == 0 {
			best, most = unit, gain
		}
	}
	return best, s.largest(best)
}

func (s *termSum) largest(u Unit) float64 {
	size := math.SmallestNonzeroFloat32
	for _, p := range s.trace {
		size = max(size, math.Abs(s.sigma(u.Normal[0]*p.U[0]+u.Offset)))
	}
	return size
}

func (s *termSum) column(u Unit) []float64 {
	column := make([]float64, len(s.trace), len(s.trace)+len(s.q)+1)
	for i, p := range s.trace {
		column[i] = s.sigma(u.Normal[0]*p.U[0] + u.Offset)
	}
	floats.Scale(1/max(floats.Norm(column, math.Inf(1)), math.SmallestNonzeroFloat32), column)
	return column
}

// orthogonalised takes from a column its parts along q, and adds them to parts.
func (s *termSum) orthogonalised(column, parts []float64) []float64 {
	column = append(column, make([]float64, len(s.trace)+len(s.q)-len(column))...)
	for j, q := range s.q {
		part := floats.Dot(q, column[:len(q)])
		floats.AddScaled(column[:len(q)], -part, q)
		parts[j] += part
	}
	return column
}

// gain returns by how much a column would lower the sum of squares.
func (s *termSum) gain(column []float64) (gain float64) {
	column = s.orthogonalised(column, make([]float64, len(s.q)))
	for _, residual := range s.residuals {
		gain += math.Pow(floats.Dot(column, residual), 2)
	}
	return gain / (floats.Dot(column, column) + s.ridge*s.ridge)
}

func (s *termSum) extend(column []float64, ridge float64) {
	parts := make([]float64, len(s.q))
	for range 2 { // the second pass removes what cancellation left
		column = s.orthogonalised(column, parts)
	}
	column = append(column, ridge)
	length := floats.Norm(column, 2)
	floats.Scale(1/length, column)
	s.q, s.r = append(s.q, column), append(s.r, append(parts, length))
	for k := range s.residuals {
		s.residuals[k] = append(s.residuals[k], 0)
		share := floats.Dot(column, s.residuals[k])
		floats.AddScaled(s.residuals[k], -share, column)
		s.shares[k] = append(s.shares[k], share)
	}
}

// solve finds the coefficients by back substitution.
func (s *termSum) solve() (line Edge, units []Unit) {
	for _, x := range s.shares {
		for j, r := range slices.Backward(s.r) {
			x[j] /= r[j]
			floats.AddScaled(x[:j], -x[j], r[:j])
		}
		line.Start, line.Slope = append(line.Start, x[0]), append(line.Slope, x[1])
		for j := range s.units {
			s.units[j].Push = append(s.units[j].Push, x[2+j]/s.sizes[j])
		}
	}
	return line, s.units
}
