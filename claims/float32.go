package claims

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/claims/spec"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// allowForFloat32 adds the tasks in which each network's outputs may be off by its allowance. It adds
// none if some call has no allowance.
func (r *run) allowForFloat32(ctx context.Context, source *spec.Source) error {
	claimed := &certificate.Float32Answers{Allowances: []string{}, Arithmetic: r.options.Arithmetic}
	for _, path := range slices.Sorted(maps.Keys(source.Networks)) {
		file := source.Networks[path].Graph().Source
		if err := file.Float32Error(); err != nil {
			return fmt.Errorf("%s: %w, or leave out --float32", path, err)
		}
		claimed.ConstantRoundings = max(claimed.ConstantRoundings, file.Roundings)
	}
	allow := func(net graph.Function, box *expr.Domain) (*big.Rat, error) {
		// The certificate states one count of roundings for all its networks.
		g := *net.Graph()
		if g.Source.Roundings != claimed.ConstantRoundings {
			g.Source.Roundings, net = claimed.ConstantRoundings, &g
		}
		allowance, err := supnorm.AllowanceIn(ctx, claimed.Arithmetic, box, net)
		if err != nil {
			return nil, err
		}
		claimed.Allowances = append(claimed.Allowances, allowance.String())
		r.allowanceCells = append(r.allowanceCells, allowance.Cells()...)
		return allowance.Bound, nil
	}
	r.claim.Float32 = claimed
	s, err := source.CompileRounded(context.WithoutCancel(ctx), r.real.spec, allow)
	if errors.Is(err, spec.ErrNoAllowance) {
		claimed.Allowances = []string{"inf"}
		return nil
	} else if err != nil {
		return err
	}
	if r.rounded, err = r.newSheet(ctx, s); err != nil {
		return fmt.Errorf("with the allowance for float32, %w", err)
	}
	for i, t := range r.real.claims {
		t.twin, r.rounded.claims[i].twin = r.rounded.claims[i], t
	}
	return nil
}

// isMadeNeedless reports whether a claim is decided in the other arithmetic: refuted in the reals, or
// proved for float32.
func (t *task) isMadeNeedless() bool {
	if t.sheet == t.rounded {
		return t.twin.fails
	}
	return t.twin.holds && !t.twin.isPartial()
}

// roundedAnswers returns a certificate's answers for float32, unless they rest on other allowances.
func (r *run) roundedAnswers(c *certificate.Claims) *certificate.Answers {
	if r.rounded == nil || !slices.Equal(c.Claim.Float32.Allowances, r.claim.Float32.Allowances) {
		return nil
	}
	return c.Claim.Float32.Answers
}

// joinRounded merges the answers for float32 that rest on the allowances of the first shard with any.
func (r *run) joinRounded(ctx context.Context, shards []NamedShard) error {
	first := slices.IndexFunc(shards, func(s NamedShard) bool { return s.Claim.Float32.Answers != nil })
	if first < 0 {
		return nil
	}
	r.claim.Float32, r.allowanceCells = shards[first].Claim.Float32, shards[first].Proof.Allowances
	rest := r.claim.Float32.Allowances
	s, err := r.claim.Source.CompileRounded(ctx, r.real.spec, func(graph.Function, *expr.Domain) (*big.Rat, error) {
		if len(rest) == 0 {
			return nil, errDamagedWork
		}
		text := rest[0]
		rest = rest[1:]
		return number.ParseRat(text)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", shards[first].Name, err)
	}
	r.rounded = r.layOut(s)
	return r.rounded.join(ctx, shards, func(c *certificate.Claims) (*certificate.Answers, []certificate.Cover) {
		return r.roundedAnswers(c), c.Proof.Float32
	})
}
