package spec

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/number"
)

// Against is the key of a network that stands for the target of a [Budget].
const Against = "NET2"

// Budget compares the network [Net] with a target, output by output. The target of a claims file is its
// target line, and the file's own claims and ranges are left aside.
type Budget struct {
	// Target is a formula, for the language [Flags]. Without it the network [Against] is the target.
	Target string `json:"target,omitempty"`
	// Eps and Rel claim that |network - target| ≤ eps + rel·|target|. Each has a number for every output,
	// or one for them all, or none. With neither, nothing is claimed.
	Eps []string `json:"eps,omitempty"`
	Rel []string `json:"rel,omitempty"`
	// Ranges asks for the range of network - target in each output.
	Ranges bool `json:"ranges,omitzero"`
}

// Limits returns eps and rel for each of that many outputs, or nils if nothing is claimed.
func (b *Budget) Limits(outputs int) (eps, rel []*big.Rat, err error) {
	if len(b.Eps)+len(b.Rel) == 0 {
		return nil, nil, nil
	}
	if eps, err = forEachOutput("eps", b.Eps, outputs); err != nil {
		return nil, nil, err
	}
	rel, err = forEachOutput("rel", b.Rel, outputs)
	return eps, rel, err
}

func forEachOutput(name string, texts []string, outputs int) ([]*big.Rat, error) {
	switch len(texts) {
	case 0:
		texts = slices.Repeat([]string{"0"}, outputs)
	case 1:
		texts = slices.Repeat(texts, outputs)
	case outputs:
	default:
		const format = "%s has %d values, but the target has %s; give one for each, or one for all"
		return nil, fmt.Errorf(format, name, len(texts), counted(outputs, "output"))
	}
	values := make([]*big.Rat, outputs)
	for k, text := range texts {
		value, err := number.ParseRat(text)
		if err == nil && value.Sign() < 0 {
			err = errors.New("it cannot be negative")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		values[k] = value
	}
	return values, nil
}

func (b *Budget) equal(other *Budget) bool {
	if b == nil || other == nil {
		return b == other
	}
	return oneLine(b.Target) == oneLine(other.Target) && b.Ranges == other.Ranges &&
		slices.Equal(b.Eps, other.Eps) && slices.Equal(b.Rel, other.Rel)
}

// typedBudget ends a source of flags that has a budget.
func (c *compiler) typedBudget(source *Source) error {
	c.begin(func(int) string { return "the target" })
	if source.Budget.Target == "" {
		c.spec.Premises = append(c.spec.Premises, "the target is the second network")
		targets, err := c.outputsOf(source, Against)
		if err != nil {
			return err
		}
		return c.budget(source, targets)
	}
	program, err := expr.ParseFormula(source.Budget.Target, c.inputs)
	if err != nil {
		return err
	}
	c.spec.Premises = append(c.spec.Premises, "target "+oneLine(source.Budget.Target))
	var targets []int
	for _, entry := range c.builder.Program(program, c.vector(c.inputNodes()...)) {
		targets = append(targets, c.variable(entry))
	}
	return c.budget(source, targets)
}

// mostSeparateOutputs is the most outputs that get a call each.
const mostSeparateOutputs = 16

// outputsOf calls a network on the inputs. A call has one allowance for float32, which a large output
// would set for a small one too, so each output is a call of its own. The calls share their nodes.
func (c *compiler) outputsOf(source *Source, key string) (nodes []int, err error) {
	const name = "the network"
	net, err := c.networkOn(source, key)
	if err != nil {
		return nil, err
	}
	g := net.Graph()
	if c.rounding == nil || len(g.Results) == 1 || len(g.Results) > mostSeparateOutputs {
		return c.networkFunction(name, net)(c.inputNodes())
	}
	for _, result := range g.Results {
		output, err := c.networkFunction(name, g.Select(result))(c.inputNodes())
		if err != nil {
			return nil, err
		}
		nodes = append(nodes, output...)
	}
	return nodes, nil
}

// budget adds the claims and the ranges of a source's budget, given the variables that are its target. One that
// asks for neither needs no network.
func (c *compiler) budget(source *Source, targets []int) error {
	eps, rel, err := source.Budget.Limits(len(targets))
	if err != nil {
		return err
	}
	c.spec.Target = nil
	for _, target := range targets {
		c.spec.Target = append(c.spec.Target, c.output(target))
	}
	if eps == nil && !source.Budget.Ranges {
		return nil
	}
	outputs, err := c.outputsOf(source, Net)
	if err != nil {
		return err
	}
	if len(outputs) != len(targets) {
		return fmt.Errorf("the network has %s, but the target has %d", counted(len(outputs), "output"), len(targets))
	}
	for k, target := range targets {
		difference := c.scope.Operate(expr.OpSub, outputs[k], target)
		c.spec.Errors = append(c.spec.Errors, c.output(difference))
		if eps != nil {
			c.addClaim(budgetText(k, eps[k], rel[k]), c.within(difference, target, eps[k], rel[k]))
		}
		if source.Budget.Ranges {
			c.addRange(errorText(k), difference)
		}
	}
	return c.checkQuestions()
}

// within says that |difference| ≤ eps + rel·|target|.
func (c *compiler) within(difference, target int, eps, rel *big.Rat) expr.Logic {
	s := c.scope
	opposite := func(node int) int { return s.Operate(expr.OpSub, s.Number(new(big.Rat)), node) }
	allowed := s.Number(eps)
	if rel.Sign() > 0 {
		size := s.Operate(expr.OpMax, target, opposite(target))
		allowed = s.Operate(expr.OpAdd, s.Operate(expr.OpMul, s.Number(rel), size), allowed)
	}
	return expr.Logic{Terms: []expr.Logic{
		{Smaller: difference, Larger: allowed},
		{Smaller: opposite(difference), Larger: allowed},
	}}
}

func errorText(k int) string { return fmt.Sprintf("output %d - target %[1]d", k+1) }

func budgetText(k int, eps, rel *big.Rat) string {
	allowed := number.FormatDecimal(eps)
	if rel.Sign() > 0 {
		relative := fmt.Sprintf("%s*|target %d|", number.FormatDecimal(rel), k+1)
		if allowed += " + " + relative; eps.Sign() == 0 {
			allowed = relative
		}
	}
	return "|" + errorText(k) + "| <= " + allowed
}

// fileBudget ends a claims file that has a budget. Its statements have been read in real arithmetic, as
// only the network that is compared runs in float32.
func (r fileReader) fileBudget(rounded *rounding) error {
	if r.spec.Target == nil {
		return errors.New("it has no target; add a line such as: target x^2; sin(x)")
	}
	var targets []int
	for _, output := range r.spec.Target {
		// As a variable it stays whole: spreading its kinks would multiply the terms of the claim.
		targets = append(targets, r.variable(r.results[output]))
	}
	r.rounding, r.spec.derivative, r.spec.results = rounded, "", 0
	clear(r.derived)
	return r.budget(r.source, targets)
}
