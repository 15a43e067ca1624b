package cardduel

import "github.com/turnfold/turnfold/rules"

// pins name the circuit of these rules, so that a verifier or a browser need not compile it.
// No proof of other rules will verify, so empty this while you change them.
var pins = rules.Pins{
	Action: []string{"e7bc4d48293f2194bb5c2760e30a00a45fc43c2a4f12263471cc7a3ebf52e926"},
}
