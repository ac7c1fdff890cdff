package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/minwidth/minwidth/claims/budget"
	"github.com/minwidth/minwidth/internal/promise"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/supnorm"
)

// deliverBudget is [deliver] for ONNX or C, and a result that a budget gave.
func deliverBudget(
	c *cli.Context, path string, net *network.Network, q question, known *supnorm.Result, rule networkRule,
) (*network.Network, *supnorm.Result, error) {
	like, erase := deliveryOptions(c, nil)
	defer erase()
	like.Tol = q.tol
	if isONNX(path) {
		kept, err := promise.BudgetInONNX(c.Context, q.budget, net, known, budget.Like(like))
		if err != nil {
			return nil, nil, undelivered(path, err, known, nil)
		}
		return kept.Network, kept.Result, writeNetwork(c.Context, path, kept.Network, rule)
	}
	result, err := promise.BudgetInC(c.Context, q.budget, net, known, budget.Like(like))
	if err != nil {
		return nil, nil, undelivered(path, err, known, nil)
	}
	return net, result, writeC(c, path, net, keepC(rule != nil), budgetInC(q, result)...)
}

// budgetInC says what is proved of the code.
func budgetInC(q question, result *supnorm.Result) []string {
	if result.Upper.IsInf() {
		return []string{"No bound is proved: on " + q.domain + " this code may overflow or give NaN, or the time ran out."}
	}
	statement := []string{"Domain: " + q.domain, "Target: " + q.target}
	if strings.HasPrefix(q.target, "@") {
		statement = append(statement, "Inputs: "+strings.Join(q.budget.Inputs(), ", "))
		for _, premise := range q.budget.Premises() {
			statement = append(statement, "Given: "+premise)
		}
	}
	statement = append(statement, "Proved by minwidth, on the domain and with this code's rounding:")
	for k, output := range result.Outputs {
		claim := output.Claim
		if output.Verdict != supnorm.Proved {
			claim = fmt.Sprintf("|output %d - target %[1]d| <= %s", k+1, number.FormatDecimal(output.Upper))
		}
		statement = append(statement, claim)
	}
	return statement
}
