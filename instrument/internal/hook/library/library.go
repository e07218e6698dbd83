// Package library has the hooks on third-party libraries, with a file for each library.
// The hooks use the same actions as the standard library's, from the packages std, external, fault, mutant and recording.
package library

import (
	"embed"

	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

//go:embed added
var added embed.FS

// All lists the libraries that have hooks.
var All = []spec.Library{chi, fasthttp, gin, grpc, pgconn, pgx4, pgx5}
