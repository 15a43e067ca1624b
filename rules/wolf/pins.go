package wolf

import "github.com/turnfold/turnfold/rules"

// pins are the circuits that prove these rules. The first digest in a list is what the
// game compiles to. The second proves the same rules with an earlier form of the
// signature check, and stored proofs rest on its keys.
var pins = rules.Pins{
	Action: []string{
		"6414b94e748931c6c95148053074e8edbd15392c4b179da30977a5f6be72231a",
		"9b0c5578985c57300e34b5972afcbb81b2ddf7f3ddb3f241e695d603af0e18b4",
	},
	Step: []string{"f77d53412af3774d3d223f924361318c0ec30e4f29e0abbea59b34a5cef76c6c"},
}
