package construct

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
	"github.com/minwidth/minwidth/expr"
	"github.com/minwidth/minwidth/network"
	"github.com/minwidth/minwidth/supnorm"
)

// Method chooses between the constructions that serve a request.
type Method int

const (
	// Paper is the construction as printed, with the paper's own count of layers.
	Paper Method = iota
	// Compact has the fewest layers that we know.
	Compact
)

// BoundRequest asks for a width-1 network within Eps of Target on Domain, and for a proof.
type BoundRequest struct {
	// Act is what the network is made of. The LeakyReLU family stands for Figure 2's slope 0.2.
	Act activation.Family
	// Target is relu or leakyrelu:A. If nil, it is leakyrelu:0.1 for ELU, SELU and
	// LeakyReLU, and relu for the rest.
	Target *expr.Program
	// Domain is one interval.
	Domain *expr.Domain
	// Eps is the error allowed, and Tol the relative width of its enclosure (1e-12 if nil).
	Eps, Tol *big.Rat
	// Depth, unless it is 0, replaces the construction's own count of layers.
	Depth  int
	Method Method
	// Threads, Progress and Record are as in supnorm.Options.
	Threads  int
	Progress func(supnorm.Progress)
	Record   *supnorm.Recording
}

// BoundResult is a network with its certified error.
type BoundResult struct {
	supnorm.Result
	// Network is never nil.
	Network *network.Network
	// Incomplete is set if the work was stopped while building. Network then holds only the
	// layers finished by that time, and the verdict is undecided. A run that was to resume then
	// has no certificate, since the earlier one says more.
	Incomplete bool
	Target     *expr.Program
	// Construction names the source, such as "Theorem 16 (B.3), Φ_3".
	Construction string
}
