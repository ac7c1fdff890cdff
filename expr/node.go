package expr

import (
	"math/big"

	"github.com/minwidth/minwidth/activation"
)

// Op is the operation of a [Node].
type Op int

// The operations. A and B stand for the values of a node's operands.
const (
	OpNumber   Op = iota // the rational Value
	OpPi                 // π
	OpE                  // e
	OpVar                // input number N, from 0
	OpAdd                // A + B
	OpSub                // A - B
	OpMul                // A * B
	OpDiv                // A / B, for B != 0
	OpNeg                // -A
	OpPowInt             // A^N, for A != 0 if N < 0; A^0 is 1 wherever A is defined
	OpPow                // A^B, for A > 0, or A = 0 and B > 0
	OpMin                // min(A, B)
	OpMax                // max(A, B)
	OpAtan2              // the angle in (-π, π] of the point (B, A), which is not the origin; it jumps where A = 0 > B
	OpActivate           // Act(A), for any function of one variable, where that is defined
	OpRotX               // r cos(N t), where (A, B) = (r cos t, r sin t)
	OpRotY               // r sin(N t), likewise
	OpLookup             // part N of the Table at (A, B), inside its grid; a table of one argument takes it twice
	OpProvided           // A, provided that B meets condition N
)

// The values of N in an [OpProvided], with which a derivative says where it exists.
const (
	// IfDefined needs B to be defined.
	IfDefined int64 = iota
	// IfNoJump needs B not to be 0.
	IfNoJump
	// IfNoKink leaves no value where B is 0. As with the slope of an activation, that is not [Node.Partial].
	IfNoKink
)

var opNames = [...]string{
	OpNumber: "number", OpPi: "pi", OpE: "e", OpVar: "variable",
	OpAdd: "+", OpSub: "-", OpMul: "*", OpDiv: "/", OpNeg: "-", OpPowInt: "^", OpPow: "^",
	OpMin: "min", OpMax: "max", OpAtan2: "atan2", OpActivate: "activation", OpRotX: "rotx", OpRotY: "roty",
	OpLookup: "table", OpProvided: "provided",
}

// String returns the operation's symbol or name.
func (op Op) String() string { return opNames[op] }

// Arity returns how many of a node's operands A and B the operation uses.
func (op Op) Arity() int {
	switch op {
	case OpNumber, OpPi, OpE, OpVar:
		return 0
	case OpAdd, OpSub, OpMul, OpDiv, OpPow, OpMin, OpMax, OpAtan2, OpRotX, OpRotY, OpLookup, OpProvided:
		return 2
	case OpNeg, OpPowInt, OpActivate:
		return 1
	}
	panic("expr: unknown operation")
}

// Node is one step of a [Program].
type Node struct {
	Op    Op
	A, B  int                   // indices of earlier nodes; Op.Arity says how many count
	Value *big.Rat              // for OpNumber; never modified
	N     int64                 // for OpVar, OpPowInt, OpRotX, OpRotY, OpLookup and OpProvided
	Table *Table                // for OpLookup
	Act   activation.Activation // for OpActivate
}

// Operands returns the indices of the nodes that n uses.
func (n Node) Operands() []int { return []int{n.A, n.B}[:n.Op.Arity()] }

// Function returns a node, without its operand, that applies the function of a kind without parameters.
func Function(kind activation.Kind) Node { return Node{Op: OpActivate, Act: activation.Of(kind)} }

// Applies reports whether n applies a function of that kind.
func (n Node) Applies(kind activation.Kind) bool { return n.Op == OpActivate && n.Act.Kind() == kind }

// Jumps reports whether the operation is discontinuous somewhere in its domain, or across a point
// that it leaves out without being partial, as a derivative does at a kink.
func (n Node) Jumps() bool {
	return n.Op == OpAtan2 || n.Op == OpActivate && n.Act.Jumps() || n.Op == OpLookup && n.N != TableValue
}

// Partial reports whether the operation may be undefined.
func (n Node) Partial() bool {
	switch n.Op {
	case OpActivate:
		return n.Act.Domain().Partial()
	case OpDiv, OpPow, OpAtan2, OpLookup:
		return true
	case OpPowInt:
		return n.N < 0
	case OpProvided:
		return n.N == IfNoJump
	case OpNumber, OpPi, OpE, OpVar, OpAdd, OpSub, OpMul, OpNeg, OpMin, OpMax, OpRotX, OpRotY:
		return false
	}
	panic("expr: unknown operation")
}
