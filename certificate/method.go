package certificate

import (
	"fmt"
	"sync"

	"github.com/minwidth/minwidth/graph"
	"github.com/minwidth/minwidth/number"
	"github.com/minwidth/minwidth/taylor"
)

// methodOf returns the way of bounding cells that a setting names. The roundings may be nil.
func methodOf[T any](
	p *graph.Problem, s Setting, arithmetic func() taylor.Arithmetic[T], roundings *taylor.Roundings,
) (method taylor.Method[T], err error) {
	if s.Method == taylor.RelaxationName {
		relaxation, ok := taylor.Relax(arithmetic(), p)
		if !ok {
			return method, invalid("the proof relaxes a problem that is not piecewise linear, or is too large for that")
		}
		return relaxation.Method(1), nil
	}
	if !s.isByModels() {
		return method, fmt.Errorf("the setting's method %s is unknown; use the program that wrote it", number.Quote(s.Method))
	}
	compiled := sync.OnceValue(func() *taylor.Problem[T] { return taylor.CompileSharing(arithmetic(), p, roundings) })
	return taylor.ModelMethod(s.Method, compiled, s.Order), nil
}

func (s Setting) isByModels() bool { return s.Method == "" || s.Method == taylor.ParabolasName }
