package rules

import "sync"

// Pins are the digests of the circuits that prove a game's rules, in hex, as
// "keys list --json" gives them in circuit_digest.
type Pins struct {
	Action, Pack []string
}

// pinsByGame goes by the very game and not by its name, which another could share.
var pinsByGame sync.Map // from *Game to Pins

// Pin tells verifiers which circuits prove g. They then refuse keys for any other, and
// compile nothing. Without pins, they compile g to find out. Call it from an init function.
func (g *Game) Pin(pins Pins) { pinsByGame.Store(g, pins) }

// Pins returns what [Game.Pin] was given, if anything.
func (g *Game) Pins() Pins {
	stored, _ := pinsByGame.Load(g)
	pins, _ := stored.(Pins)
	return pins
}
