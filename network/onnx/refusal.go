package onnx

import "fmt"

// refusal unwinds the reader, almost every step of which can find the file at fault. It never
// leaves the package.
type refusal struct{ error }

func fail(err error) { panic(refusal{err}) }

func refuse(format string, args ...any) { fail(fmt.Errorf(format, args...)) }

func check(err error) {
	if err != nil {
		fail(err)
	}
}

func must[T any](result T, err error) T {
	check(err)
	return result
}

// catch, when deferred, turns a refusal into an error.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case refusal:
		*err = cause.error
	default:
		panic(cause)
	}
}
