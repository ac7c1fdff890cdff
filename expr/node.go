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
	OpExp                // exp(A)
	OpExpm1              // exp(A) - 1
	OpLog                // log(A), for A > 0
	OpLog1p              // log(1 + A), for A > -1
	OpSqrt               // sqrt(A), for A >= 0
	OpSin                // sin(A)
	OpCos                // cos(A)
	OpTan                // tan(A), for cos(A) != 0
	OpAtan               // atan(A)
	OpTanh               // tanh(A)
	OpErf                // erf(A)
	OpAbs                // |A|
	OpMin                // min(A, B)
	OpMax                // max(A, B)
	OpActivate           // Act(A)
	OpRotX               // r cos(N t), where (A, B) = (r cos t, r sin t)
	OpRotY               // r sin(N t), likewise
)

var opNames = [...]string{
	OpNumber: "number", OpPi: "pi", OpE: "e", OpVar: "variable",
	OpAdd: "+", OpSub: "-", OpMul: "*", OpDiv: "/", OpNeg: "-", OpPowInt: "^", OpPow: "^",
	OpExp: "exp", OpExpm1: "expm1", OpLog: "log", OpLog1p: "log1p", OpSqrt: "sqrt",
	OpSin: "sin", OpCos: "cos", OpTan: "tan", OpAtan: "atan", OpTanh: "tanh", OpErf: "erf",
	OpAbs: "abs", OpMin: "min", OpMax: "max", OpActivate: "activation", OpRotX: "rotx", OpRotY: "roty",
}

// String returns the operation's symbol or name.
func (op Op) String() string { return opNames[op] }

// Arity returns how many of a node's operands A and B the operation uses.
func (op Op) Arity() int {
	switch op {
	case OpNumber, OpPi, OpE, OpVar:
		return 0
	case OpAdd, OpSub, OpMul, OpDiv, OpPow, OpMin, OpMax, OpRotX, OpRotY:
		return 2
	case OpNeg, OpPowInt, OpExp, OpExpm1, OpLog, OpLog1p, OpSqrt, OpSin, OpCos, OpTan, OpAtan, OpTanh, OpErf, OpAbs,
		OpActivate:
		return 1
	}
	panic("expr: unknown operation")
}

// Node is one step of a [Program].
type Node struct {
	Op    Op
	A, B  int                   // indices of earlier nodes; Op.Arity says how many count
	Value *big.Rat              // for OpNumber; never modified
	N     int64                 // for OpVar, OpPowInt, OpRotX and OpRotY
	Act   activation.Activation // for OpActivate
}

// Operands returns the indices of the nodes that n uses.
func (n Node) Operands() []int { return []int{n.A, n.B}[:n.Op.Arity()] }
