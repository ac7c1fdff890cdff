package defined

import (
	"cmp"
	"slices"

	"github.com/minwidth/minwidth/graph"
)

// rule gives the guard, if any, that an operation or a choice must meet, in terms of its operands.
type rule func(e graph.Entry, a, b *term) (guard, bool)

// premise is a condition that may be assumed, with those before it. The nil premise assumes nothing.
type premise struct {
	before    *premise
	condition graph.Condition
	outputs   []graph.Entry // to which the condition refers
	cases     *cases        // caches casesOf
}

// obligation is an entry whose guard must hold wherever a premise does.
type obligation struct {
	graph.Entry
	known *premise
}

// maxVisits limits how often entries are visited again under other premises. Nested choices could
// make that grow exponentially, so past it a branch must be defined whether or not it is taken.
const maxVisits = 1 << 18

// needs finds the guards that outputs rest on, and that signs alone do not settle.
type needs struct {
	graph *graph.Graph
	// doubtful holds the entries with such a guard, and tainted marks the nodes that depend on one.
	doubtful map[graph.Entry]bool
	tainted  []bool
	visited  map[obligation]bool
	found    []obligation
}

func (c *checker) newNeeds(r rule) *needs {
	w := &needs{
		graph: c.graph, tainted: make([]bool, len(c.graph.Nodes)),
		doubtful: map[graph.Entry]bool{}, visited: map[obligation]bool{},
	}
	for id := range c.graph.Nodes {
		n := &c.graph.Nodes[id]
		w.tainted[id] = slices.ContainsFunc(n.Operands, func(operand graph.ID) bool { return w.tainted[operand] })
		for i := 0; i < n.Size && n.Kind >= graph.Apply; i++ {
			if e := (graph.Entry{Node: graph.ID(id), Index: i}); !c.isPlain(c.rough, e, r) {
				w.doubtful[e], w.tainted[id] = true, true
			}
		}
	}
	return w
}

// of returns the obligations of some outputs that are new, each after those of its operands.
func (w *needs) of(outputs []graph.Entry, known *premise) []obligation {
	w.found = nil
	for _, e := range outputs {
		w.visit(e, known)
	}
	slices.SortStableFunc(w.found, func(a, b obligation) int { return cmp.Compare(a.Node, b.Node) })
	return w.found
}

func (w *needs) visit(e graph.Entry, known *premise) {
	if !w.tainted[e.Node] {
		return
	}
	for weaker := known; ; weaker = weaker.before {
		if w.visited[obligation{e, weaker}] {
			return
		}
		if weaker == nil {
			break
		}
	}
	w.visited[obligation{e, known}] = true
	reads := w.graph.Reads(e)
	if w.graph.Nodes[e.Node].Kind == graph.Choice && len(w.visited) < maxVisits {
		taken := graph.Condition{Negated: true}
		w.visit(reads[0], known)
		w.visit(reads[1], &premise{before: known, condition: taken, outputs: reads})
		w.visit(reads[2], &premise{before: known, condition: taken.Not(), outputs: reads})
	} else {
		for _, operand := range reads {
			w.visit(operand, known)
		}
	}
	if w.doubtful[e] {
		w.found = append(w.found, obligation{e, known})
	}
}

// maxCases is the most conjunctions into which a premise is multiplied out.
const maxCases = 64

// cases are cells whose union is where a premise holds or, if widened, contains that.
type cases struct {
	cells   []*cell
	widened bool
}

func (c *checker) casesOf(known *premise) cases {
	if known == nil {
		return cases{cells: []*cell{c.whole}}
	}
	if known.cases == nil {
		known.cases = new(c.cutCases(c.casesOf(known.before), known.condition, known.outputs))
	}
	return *known.cases
}

func (c *checker) conditionOf(atom graph.Condition, outputs []graph.Entry) condition {
	k := condition{c.terms.At(outputs[atom.Output]), nonPositive}
	if atom.Negated {
		k.term = c.whole.neg(k.term)
	}
	if atom.Strict {
		k.allowed = negative
	}
	return k
}

func (c *checker) cutCases(whole cases, by graph.Condition, outputs []graph.Entry) (parts cases) {
	parts.widened = whole.widened
	switch by.Connective {
	case graph.Atom:
		k := c.conditionOf(by, outputs)
		for _, part := range whole.cells {
			parts.cells = append(parts.cells, part.cut(k))
		}
	case graph.All:
		parts = whole
		for _, term := range by.Terms {
			parts = c.cutCases(parts, term, outputs)
		}
	case graph.Any:
		for _, term := range by.Terms {
			some := c.cutCases(whole, term, outputs)
			parts = cases{append(parts.cells, some.cells...), parts.widened || some.widened}
			if len(parts.cells) > maxCases {
				return cases{whole.cells, true}
			}
		}
	}
	return parts
}
