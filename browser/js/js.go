// Package js holds the JavaScript package, so that a server can send it.
package js

import "embed"

// Files are all of the package but the engine, which has to be built.
//
//go:embed *.js *.d.ts package.json
var Files embed.FS
