// Package browser is the engine as a WebAssembly program, for any set of games.
//
// [Main] has the signature of cli.Main. Package bundle builds a command's own main package with this package in
// place of cli, so a studio writes no second program. JavaScript calls the result through the package in the js
// folder, which docs/browser.md describes.
//
// What the engine does is in internal/calls, which is plain Go. The files here only cross to JavaScript and back.
package browser
