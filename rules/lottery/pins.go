package lottery

import "github.com/turnfold/turnfold/rules"

// pins are the circuits that prove these rules.
var pins = rules.Pins{
	Action: []string{"6020cfa587ff2f56a7f39a7f3092b75ec81a63e9c0c74b7e4b6fcef7646cbb9e"},
	Pack:   []string{"577fa1daefb8f86e403065eeff3114877b400830076bc4e01591b4ae327d69da"},
}
