package compare

import (
	"github.com/minwidth/minwidth/certificate"
	"github.com/minwidth/minwidth/supnorm"
)

// Finding puts a result's bounds beside a question, which need not be the one that it answered.
func Finding(result *supnorm.Result, options supnorm.Options) certificate.Finding {
	f := certificate.Finding{Eps: options.Eps, Tol: options.Tol, Lower: result.Exact, Upper: result.Exact, Unbounded: result.Unbounded, Witness: result.Witness}
	if result.Exact == nil {
		f.Lower, f.Upper = certificate.Below(result.Lower), certificate.Above(result.Upper)
	}
	return f
}

// Meets reports whether the bounds give all that was asked.
func Meets(result *supnorm.Result, options supnorm.Options) bool {
	f := Finding(result, options)
	return f.Verdict() != supnorm.Undecided && (f.Tol == nil || f.IsTight())
}
