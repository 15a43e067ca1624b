// Package turnfold holds the source of the engine, from which the turnfold command builds its own WebAssembly.
//
// A program has no use for it. To write a game, start with package rules. To play or verify one, start with
// package game or aggregator. Package cli is the whole command for any set of games.
package turnfold

import "embed"

// Source is the module, without the packages that only a server or a terminal needs. Because the command carries
// it, the command needs no checkout, and a browser gets the very rules that the server was built with.
//
//go:embed go.mod go.sum cmd/turnfold/main.go
//go:embed action/*.go action/*/*.go game/*.go phase/*.go turn/*.go rules/*.go rules/*/*.go
//go:embed aggregator/*.go aggregator/*/*.go keys/*.go keys/internal/*/*.go
//go:embed player/*.go player/*/*.go competition/*.go competition/*/*.go standings/*.go rollup/*.go
//go:embed internal/*/*.go internal/msm/[a-z]*/*.go browser/*.go browser/internal/*/*.go
var Source embed.FS
