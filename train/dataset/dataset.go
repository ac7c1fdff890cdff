package dataset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/minwidth/minwidth/expr"
)

const (
	// MaxMagnitude limits inputs and targets, so that squared errors fit a float64.
	MaxMagnitude = 1e100
	// validationShare points are drawn for training for each one kept for validation.
	validationShare = 8
)

// Set is a list of points with the target's values there.
type Set struct{ Inputs, Targets [][]float64 }

// Len returns the number of points.
func (s Set) Len() int { return len(s.Inputs) }

// New returns the two sets of a problem. Every prefix of the training set covers the domain
// evenly, so a prefix serves as a subsample. The target should be defined on the whole domain.
func New(ctx context.Context, target *expr.Program, domain *expr.Domain) (training, validation Set, err error) {
	if isDisk(domain) {
		training.Inputs, validation.Inputs = disk()
	} else {
		points, err := spread(ctx, domain, (validationShare+1)*min(256<<min(len(domain.Sides)-1, 3), 1024))
		if err != nil {
			return training, validation, err
		}
		if len(points) < 2 {
			return training, validation, errors.New("found no points in the domain; check that the constraints can be met, and tighten the box round them")
		}
		training.Inputs, validation.Inputs = split(points)
	}
	if training, err = At(target, training.Inputs); err != nil {
		return training, validation, err
	}
	validation, err = At(target, validation.Inputs)
	if err == nil && min(training.Len(), validation.Len()) == 0 {
		err = errors.New("the target has no value in float64 on this domain; rewrite it, or scale it down")
	}
	return training, validation, err
}

// split keeps the last points for validation. It drops those that are training points too,
// as corners can be, unless that is all of them.
func split(points [][]float64) (training, validation [][]float64) {
	cut := len(points) * validationShare / (validationShare + 1)
	training = points[:cut:cut]
	sorted := slices.SortedFunc(slices.Values(training), slices.Compare)
	for _, x := range points[cut:] {
		if _, seen := slices.BinarySearchFunc(sorted, x, slices.Compare); !seen {
			validation = append(validation, x)
		}
	}
	if validation == nil {
		return training, points[cut:]
	}
	return training, validation
}

// At evaluates the target at the points. It leaves out any where the target is undefined,
// as may happen to a point of the boundary once it is rounded.
func At(target *expr.Program, points [][]float64) (s Set, err error) {
	for i, y := range newEvaluator(target).at(points) {
		if slices.ContainsFunc(y, outOfRange) && !evaluateSlowly(y, target, points[i]) {
			continue
		}
		if slices.ContainsFunc(y, outOfRange) {
			return s, fmt.Errorf("the target exceeds 1e100, the limit of training, at %v; scale it down", points[i])
		}
		s.Inputs, s.Targets = append(s.Inputs, points[i]), append(s.Targets, y)
	}
	return s, nil
}

func outOfRange(y float64) bool { return !(math.Abs(y) <= MaxMagnitude) }

// evaluateSlowly sets y in big floats, which do not overflow, and reports whether it is defined.
func evaluateSlowly(y []float64, target *expr.Program, x []float64) bool {
	point := make([]expr.Const, len(x))
	for i := range x {
		point[i] = expr.FromFloat64(x[i])
	}
	for k, value := range target.At(point, 64) {
		if !value.Enclosure.Defined() {
			return false
		}
		y[k], _ = value.Enclosure.Hi().Float64()
	}
	return true
}
