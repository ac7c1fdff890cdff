package approximate

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

func scaled(c float64, v []float64) []float64 { return floats.ScaleTo(make([]float64, len(v)), c, v) }

// plus returns u + c·v.
func plus(u []float64, c float64, v []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(u)), u, c, v)
}

func unit(v []float64) []float64 { return scaled(1/floats.Norm(v, 2), v) }

// orthogonal returns the part of v that is orthogonal to an orthonormal basis.
func orthogonal(v []float64, basis [][]float64) []float64 {
	v = slices.Clone(v)
	for range 2 { // the second pass removes what cancellation left
		for _, b := range basis {
			floats.AddScaled(v, -floats.Dot(v, b), b)
		}
	}
	return v
}

// completed extends independent vectors to a basis, by unit vectors orthogonal to them.
func completed(vectors ...[]float64) [][]float64 {
	n := len(vectors[0])
	var basis [][]float64
	for _, v := range vectors {
		basis = append(basis, unit(orthogonal(v, basis)))
	}
	for len(basis) < n {
		longest := make([]float64, n)
		for i := range n {
			axis := make([]float64, n)
			axis[i] = 1
			if axis = orthogonal(axis, basis); floats.Norm(axis, 2) > floats.Norm(longest, 2) {
				longest = axis
			}
		}
		basis = append(basis, unit(longest))
	}
	return append(slices.Clone(vectors), basis[len(vectors):]...)
}

// duals returns for each normal the shortest vector on which it is 1 and the others are 0.
func duals(normals [][]float64) [][]float64 {
	vectors := make([][]float64, len(normals))
	for i, normal := range normals {
		var basis [][]float64
		for k, other := range normals {
			if k != i {
				basis = append(basis, unit(orthogonal(other, basis)))
			}
		}
		vectors[i] = orthogonal(normal, basis)
		floats.Scale(1/floats.Dot(vectors[i], normal), vectors[i])
	}
	return vectors
}

// picked returns the entries of v at those places.
func picked(v []float64, places []int) []float64 {
	entries := make([]float64, len(places))
	for i, place := range places {
		entries[i] = v[place]
	}
	return entries
}

// spread returns the vector of that size which has the first entries of v at those places.
func spread(v []float64, places []int, size int) []float64 {
	vector := make([]float64, size)
	for i, place := range places {
		vector[place] = v[i]
	}
	return vector
}
