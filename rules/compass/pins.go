package compass

import "github.com/turnfold/turnfold/rules"

// pins are the circuits that prove these rules. The first digest in a list is what the
// game compiles to. The second proves the same rules with an earlier form of the
// signature check, and stored proofs rest on its keys.
var pins = rules.Pins{
	Action: []string{
		"49af15c50181e514915bde3a52a6a560b9963d5f6a6f119dc6e7d0506d95a1bd",
		"c76e392654ca03a9138a99a321626275135fc1bb5aa2b689c9054cf1383fbd0c",
	},
	Step: []string{"da1b699ad141af1b07c02b39258eeba80116a404ee14d1edb28ba7c8a26e68b7"},
}
