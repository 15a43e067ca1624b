package arkanoid

import "github.com/turnfold/turnfold/rules"

// pins are the circuits that prove these rules.
var pins = rules.Pins{
	Action: []string{"31b72ea2eaca7b4905ca67a3d359f41e104eb0077f2bfc1ebcd9ad43eb9b82e6"},
	Pack:   []string{"1b83d1d9aa0e7fefb9b881ef44abd1b70e6a3e6d5a905a6b3fc9ff7e49bf43c3"},
	Step:   []string{"714dab35071749c05db667c33163628e70a038ee86a60b03c75fa48bcf35105e"},
}
