package lottery

import "github.com/turnfold/turnfold/rules"

// pins are the circuits that prove these rules.
var pins = rules.Pins{
	Action: []string{"1e9e71c0ab1fd5fdd16958e4c84c5d02be76a1d956da572afd40530e51dfddb3"},
	Pack:   []string{"d73c82a27e952fd84c56660877340744675ba8a3a5ebb9b7e7fe9c91c5b80998"},
}
