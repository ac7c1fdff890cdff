// Package counterexample finds self-crossings that no injective map can imitate.
package counterexample

import (
	"context"
	"math/big"

	"github.com/minwidth/minwidth/defined"
	"github.com/minwidth/minwidth/expr"
)

// Obstruction is a crossing that every nearby map shares.
type Obstruction struct {
	// Margin is nil when nothing is proved. Otherwise no injective map is closer than this.
	Margin *big.Rat
}

// Margin looks for a crossing of the target. The search is not in place yet, so it proves nothing.
func Margin(ctx context.Context, target *expr.Program, domain *expr.Domain) (*Obstruction, error) {
	return &Obstruction{}, defined.Check(ctx, target, domain)
}
