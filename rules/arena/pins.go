package arena

import "github.com/turnfold/turnfold/rules"

// pins are the circuits that prove these rules. The first digest in a list is what the
// game compiles to. The second proves the same rules with an earlier form of the
// signature check, and stored proofs rest on its keys.
var pins = rules.Pins{
	Action: []string{
		"0475375e4cebac3d592a83cda404be58cfbcb44831bac24f0213ac84c9c769be",
		"9398d6b740b51047c55e7a0f50a9cbb77ea20445ff213e72ad2d224aaae151a7",
	},
	Pack: []string{
		"1b008e2f1b119fc215aff76a741c17130786b2840a7f962d63363900d15d8f0b",
		"54f9435bc1abc7849e624e86786a573876e7b32ce5f2e7fda47f24b8d7c3a4a2",
	},
	Step: []string{"f61fb24eb6b78662ad0acae7bfe2bcc5941b95105fd64a800085b960688b58a9"},
}
