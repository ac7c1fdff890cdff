// Package trained holds the networks that package experiments describes.
package trained

import "embed"

// Files holds each network under its file name, and their index as index.json.
//
//go:embed *.json
var Files embed.FS
