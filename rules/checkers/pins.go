package checkers

import "github.com/turnfold/turnfold/rules"

// pins are the circuits that prove these rules.
var pins = rules.Pins{
	Action: []string{"0464e940b02248f643fad5af42902f4cabed41227e442922b298e6b1f4efcba0"},
	Pack:   []string{"29c9d073331753799ad1805af5222870bb2d6af0317c2e9a4e5668895f8de537"},
	Step:   []string{"ab855ddfc848ed05684e3f65f025817eb48cac0e40bf9b9a64d5e3cb6817468c"},
}
