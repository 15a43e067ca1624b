package arkanoid

import "github.com/turnfold/turnfold/rules"

// pins are the circuits that prove these rules.
var pins = rules.Pins{
	Action: []string{"a4734b8c4b44957f3917b0ceb8b91d7db57d65135c0b36c7a1ba34c79c531302"},
	Pack:   []string{"352c1495107eba50201eae9932f514599ae60076421d73b643ba31591cb426c1"},
	Step:   []string{"e28361c849b4332134fa601754983e3daf77a8b4654c7277995414ae5b8741e5"},
}
