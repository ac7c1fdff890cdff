package graph

// Stretches cuts a graph wherever all that follows depends on one number alone, except between a
// matrix and its functions. The graph is the composition of the parts, of which all but the last have
// one output.
func (g *Graph) Stretches() (parts []*Graph) {
	lastUses, moved := g.LastUses(), make([]ID, len(g.Nodes))
	part, reach := &Graph{Nodes: g.Nodes[:1:1]}, lastUses[0]
	for id := ID(1); int(id) < len(g.Nodes); id++ {
		moved[id] = ID(len(part.Nodes))
		part.Nodes = append(part.Nodes, g.Nodes[id].renumbered(moved))
		// No node before this one is read after reach.
		if g.Nodes[id].Size == 1 && reach <= id && int(id)+1 < len(g.Nodes) && g.Nodes[id+1].Kind != Apply {
			part.Results, moved[id] = []Entry{{Node: moved[id]}}, 0
			parts, part = append(parts, part), &Graph{Nodes: append(make([]Node, 0, 3), Node{Kind: Input, Size: 1})}
		}
		reach = max(reach, lastUses[id])
	}
	part.Results = renumbered(g.Results, moved)
	return append(parts, part)
}
