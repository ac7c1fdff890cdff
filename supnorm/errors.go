package supnorm

import "github.com/minwidth/minwidth/internal/proof/defined"

// UndefinedError reports a point at which the target or a constraint has no value.
type UndefinedError = defined.UndefinedError

// UnknownError reports an operation that was shown neither defined nor undefined.
type UnknownError = defined.UnknownError

// Fault is the part of both that names the operation and the place.
type Fault = defined.Fault
