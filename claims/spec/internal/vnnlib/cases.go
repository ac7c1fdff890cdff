package vnnlib

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
)

// Case is a share of a property. An input is unsafe just if, for some case, it lies within the
// sides and both formulas hold.
type Case struct {
	Sides []expr.Side
	// Region speaks only of inputs.
	Region, Unsafe *Formula
}

// Division is a property as cases, of which there is at least one.
type Division struct {
	Cases []Case
	// Hull holds the boxes of all the cases.
	Hull []expr.Side
	// Empty counts the boxes that were left out, since their bounds contradict each other.
	Empty int
}

// ErrVacuous reports assertions that no input meets, whatever the network does. The standard's answer is
// unsat, but as a verdict that would pass a slip in the file for a proof.
var ErrVacuous = errors.New("no input meets the assertions, so any network would be unsat; correct the property")

// Cases divides the property among boxes. Of the disjunctions that bound inputs it spreads only the
// longest, so that there are no more cases than alternatives in the text. The others stay conditions.
func (p *Property) Cases() (*Division, error) {
	if p.Unsafe.Is(false) {
		return nil, fmt.Errorf("an assertion is false as it stands: %w", ErrVacuous)
	}
	shared, alternatives := p.spread()
	sharedBox, sharedRest := p.hull(shared), p.beyondBounds(shared)
	d := new(Division)
	var hull box
	var contradiction error
	for _, alternative := range p.grouped(alternatives) {
		b := maps.Clone(sharedBox)
		b.narrow(alternative.box)
		if input, found := b.contradiction(p.Inputs); found {
			low, high := number.FormatDecimal(b[endOf(input, false)]), number.FormatDecimal(b[endOf(input, true)])
			contradiction = fmt.Errorf("%s must be at least %s and at most %s: %w", p.Name(input), low, high, ErrVacuous)
			d.Empty++
			continue
		}
		sides, err := p.sidesOf(b)
		if err != nil {
			return nil, err
		}
		d.Cases = append(d.Cases, p.newCase(sides, join(graph.All, sharedRest, join(graph.Any, alternative.rests...))))
		if hull == nil {
			hull = b
		}
		hull.widen(b)
	}
	if hull == nil {
		return nil, contradiction
	}
	var err error
	d.Hull, err = p.sidesOf(hull)
	return d, err
}

// spread returns formulas such that the property is shared and one of the alternatives.
func (p *Property) spread() (shared *Formula, alternatives []*Formula) {
	conjuncts, longest := p.Unsafe.Conjuncts(), -1
	boundsInputs := func(f *Formula) bool { return len(p.hull(f)) > 0 }
	for i, f := range conjuncts {
		if len(f.Terms) > len(alternatives) && slices.ContainsFunc(f.Terms, boundsInputs) {
			longest, alternatives = i, f.Terms
		}
	}
	if longest >= 0 {
		shared = join(graph.All, slices.Concat(conjuncts[:longest], conjuncts[longest+1:])...)
		if len(alternatives) <= maxCaseEntries/(p.Inputs+p.beyondBounds(shared).size()) {
			return shared, alternatives
		}
	}
	return p.Unsafe, []*Formula{truth(true)}
}

// beyondBounds returns what f says beyond its hull.
func (p *Property) beyondBounds(f *Formula) *Formula {
	return join(graph.All, slices.DeleteFunc(slices.Clone(f.Conjuncts()), func(term *Formula) bool {
		_, _, isBound := p.bound(term)
		return isBound && !term.Strict
	})...)
}

// group has what each of the alternatives with one hull says beyond it.
type group struct {
	box   box
	rests []*Formula
}

func (p *Property) grouped(alternatives []*Formula) (groups []*group) {
	known := map[string]*group{}
	for _, f := range alternatives {
		hull := p.hull(f)
		key := hull.key()
		if known[key] == nil {
			known[key] = &group{box: hull}
			groups = append(groups, known[key])
		}
		known[key].rests = append(known[key].rests, p.beyondBounds(f))
	}
	return groups
}

func (p *Property) sidesOf(b box) ([]expr.Side, error) {
	sides := make([]expr.Side, p.Inputs)
	for input := range sides {
		low, high := b[endOf(input, false)], b[endOf(input, true)]
		const format = "%s has no %s bound; every input needs two, as in (assert (%s %[1]s 0.0))"
		switch {
		case low == nil:
			return nil, fmt.Errorf(format, p.Name(input), "lower", ">=")
		case high == nil:
			return nil, fmt.Errorf(format, p.Name(input), "upper", "<=")
		}
		sides[input] = expr.Side{Lo: new(expr.FromRat(low)), Hi: new(expr.FromRat(high))}
	}
	return sides, nil
}

// newCase takes for the region all that f implies of the inputs alone.
func (p *Property) newCase(sides []expr.Side, f *Formula) Case {
	isInRegion := func(term *Formula) bool { return term.everyAtom(p.isOfInputs) }
	mixed := slices.DeleteFunc(slices.Clone(f.Conjuncts()), isInRegion)
	return Case{sides, f.keeping(p.isOfInputs), join(graph.All, mixed...)}
}

// Region returns all that the property says of the inputs alone.
func (p *Property) Region() *Formula { return p.Unsafe.keeping(p.isOfInputs) }

func (p *Property) isOfInputs(atom *Formula) bool { return p.isSumOfInputs(atom.Sum) }

func (p *Property) isSumOfInputs(s Sum) bool {
	return !slices.ContainsFunc(s.Terms, func(t Term) bool {
		product := t.Variable - p.Inputs - p.Outputs
		return t.Variable >= p.Inputs && (product < 0 || !p.Products[product].isOfInputs)
	})
}
