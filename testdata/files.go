// Package testdata holds the networks that the claims of package paper are about, so that the program
// can check them with no file beside it.
package testdata

import "embed"

// Files holds appendix-c-printed.json, and appendix-c.json with its one bias repaired.
// It also holds rot2-width3.json, which is nearly as close to rot_2 as width 3 can get.
//
//go:embed appendix-c.json appendix-c-printed.json rot2-width3.json
var Files embed.FS
