package supnorm

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/internal/search"
	"github.com/minwidth/minwidth/number"
)

// NamedShard is a certificate of one or more shards, with a name for messages.
type NamedShard struct {
	Name string
	*certificate.Sup
}

// Merged is the union of some shards.
type Merged struct {
	Certificate *certificate.Sup
	// Missing lists the shards that were not given. Unless it is empty, the upper bound is infinite.
	Missing []int
	// Unfinished names the certificates that still have open leaves.
	Unfinished []string
}

// share is a shard's certificate, read.
type share struct {
	NamedShard
	*past
}

// Merge joins shards, or merges of them. It proves the lower bound again, and takes the upper one
// on trust. An error names those that are damaged, foreign or given twice.
func Merge(shards []NamedShard) (*Merged, error) {
	shares, err := readShares(shards)
	if err != nil {
		return nil, err
	}
	merged, owners := new(Merged), map[int]string{}
	count, boxes := shares[0].proof.Work.Shards, int64(0)
	for _, s := range shares {
		for _, index := range s.proof.Work.Present {
			if owner, taken := owners[index]; taken {
				return nil, fmt.Errorf("shard %s is in both %s and %s; give it once", Shard{index, count}, owner, s.Name)
			}
			owners[index] = s.Name
		}
		if s.isUnfinished() {
			merged.Unfinished = append(merged.Unfinished, s.Name)
		}
		boxes += s.proof.Work.Boxes
	}
	for index := 1; index <= count; index++ {
		if _, present := owners[index]; !present {
			merged.Missing = append(merged.Missing, index)
		}
	}

	best := slices.MaxFunc(shares, byLower)
	for _, s := range shares {
		if s.past != best.past && !s.Unbounded {
			continue // nothing that it says from below reaches the merge
		}
		if err := s.CheckLower(context.Background(), &s.proof); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w; make it again", s.Name, err)
		}
	}
	c := &certificate.Sup{Claim: best.Claim}
	if c.Proof, err = joinProofs(shares); err != nil {
		return nil, err
	}
	work := &c.Proof.Work
	if len(merged.Missing) > 0 {
		c.Claim.Upper, c.Claim.Unbounded = "inf", false
		work.Shards, work.Present = count, slices.Sorted(maps.Keys(owners))
	} else {
		c.Claim.Upper, c.Claim.Unbounded = work.Upper, work.Unbounded
		*work = certificate.Work{Closed: work.Closed, Bounded: work.Bounded}
	}
	if f, err := c.Claim.Finding(); err == nil && f.Upper != nil && f.Lower.Cmp(f.Upper) > 0 {
		return nil, fmt.Errorf("the error in %s exceeds the shards' upper bound; make them again", best.Name)
	}
	work.Boxes, merged.Certificate = boxes, c
	return merged, nil
}

func (s share) isUnfinished() bool {
	hasOpenLeaves := func(part certificate.Part) bool {
		return strings.ContainsRune(string(part.Tree), rune(certificate.Open))
	}
	if s.proof.Method == certificate.Intervals { // the first bound, which is all that a very short run gets
		return !s.Finished()
	}
	return s.proof.Method == certificate.None ||
		s.proof.Method == certificate.Subdivision && slices.ContainsFunc(s.proof.Parts, hasOpenLeaves)
}

// readShares refuses all that differ from the largest group of like shards.
func readShares(shards []NamedShard) ([]share, error) {
	var groups [][]share
	for _, shard := range shards {
		work := shard.Proof.Work
		if len(work.Present) == 0 {
			return nil, fmt.Errorf("%s is foreign: it is not a shard; leave it out, or make it with --shard", shard.Name)
		}
		p, err := readPast(shard.Sup, true)
		for _, index := range work.Present {
			if err == nil && (work.Shards < 1 || Shard{index, work.Shards}.validate() != nil) {
				err = errors.New("its list of shards is damaged")
			}
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", shard.Name, err)
		}
		s := share{shard, p}
		if i := slices.IndexFunc(groups, func(group []share) bool { return s.differenceFrom(group[0]) == "" }); i >= 0 {
			s.Problem = groups[i][0].Problem // one copy of the network is enough
			groups[i] = append(groups[i], s)
		} else {
			groups = append(groups, []share{s})
		}
	}
	if len(groups) == 0 {
		return nil, errors.New("there are no shards to merge")
	}
	slices.SortStableFunc(groups, func(a, b []share) int { return len(b) - len(a) })
	var foreign []string
	for _, s := range slices.Concat(groups[1:]...) {
		foreign = append(foreign, fmt.Sprintf("%s is foreign: its %s differs from that of %s", s.Name, s.differenceFrom(groups[0][0]), groups[0][0].Name))
	}
	if foreign != nil {
		return nil, fmt.Errorf("%s; merge only the shards of one run", strings.Join(foreign, "; "))
	}
	return groups[0], nil
}

func (s share) differenceFrom(other share) string {
	switch part := difference(s.asked, other.asked); {
	case part != "":
		return part
	case s.proof.Work.Shards != other.proof.Work.Shards:
		return "number of shards"
	case s.Claim.Eps != other.Claim.Eps:
		return "eps"
	case s.Claim.Tol != other.Claim.Tol:
		return "tolerance"
	}
	return ""
}

// byLower puts a share with no witness first.
func byLower(a, b share) int {
	if order := a.Lower.Cmp(b.Lower); order != 0 {
		return order
	}
	return len(a.Witness) - len(b.Witness)
}

// byUpper puts first the share that says most.
func byUpper(a, b share) int {
	rank := func(s share) int {
		return slices.Index([]bool{s.Unbounded, s.Upper != nil, true}, true)
	}
	if rank(a) != rank(b) || a.Upper == nil || b.Upper == nil {
		return rank(a) - rank(b)
	}
	return a.Upper.Cmp(b.Upper)
}

// joinProofs lays the shares' trees over each other. A problem that took another route was not
// divided, and then the best single proof serves.
func joinProofs(shares []share) (certificate.Proof, error) {
	undivided := slices.DeleteFunc(slices.Clone(shares), func(s share) bool {
		return s.proof.Method == certificate.None || s.proof.Method == certificate.Subdivision && s.Domain.Bounded()
	})
	if len(undivided) > 0 {
		best := slices.MinFunc(undivided, byUpper)
		if best.Domain.Bounded() {
			best.proof.Cuts, best.proof.Parts = nil, nil
		}
		return best.proof, nil
	}
	closed, bounded := new(big.Float), new(big.Float)
	var layers []search.Share
	for _, s := range shares {
		if s.proof.Method == certificate.Subdivision {
			closed, bounded = number.Max(closed, s.closed), number.Max(bounded, s.bounded)
			layers = append(layers, search.Share{Tree: s.proof.Parts[0].Tree, Settings: s.proof.Settings})
		}
	}
	if layers == nil {
		return shares[0].proof, nil
	}
	joined, ok := search.Overlay(layers)
	if !ok {
		return certificate.Proof{}, errors.New("the shards' trees overlap; make them all with one version of the program")
	}
	return certificate.Proof{
		Method: certificate.Subdivision, Settings: joined.Settings, Parts: []certificate.Part{{Tree: joined.Tree}},
		Work: certificate.Work{
			Closed: closed.Text('x', -1), Bounded: bounded.Text('x', -1), Upper: slices.MaxFunc(shares, byUpper).proof.Work.Upper,
		},
	}, nil
}
