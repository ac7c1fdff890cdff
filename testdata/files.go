// Package testdata holds the networks of Appendix C of Yang, Zhou and Zhou, so that the program
// can check them with no file beside it.
package testdata

import "embed"

// Files holds appendix-c-printed.json, and appendix-c.json with its one bias repaired.
//
//go:embed appendix-c.json appendix-c-printed.json
var Files embed.FS
