package game

import (
	"fmt"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/turn"
)

// A State is a match between two actions. Proofs speak of its digest, and a proof
// file opens the first and the last. It holds the state of the latest turn, which
// holds that of its latest phase.
type State struct {
	Match arith.Value `json:"match"`
	// History is a hash of every action and reveal so far.
	History arith.Value `json:"history"`
	// Commitments are to each seat's next dice secret, and in a game of one seat the referee's.
	Commitments []arith.Value `json:"commitments"`
	// Secrets are commitments to what each seat has hidden, or 0.
	Secrets []arith.Value `json:"secrets"`
	// Rolls has for each seat the roll that its next draw takes in, or 0, in a game with draws.
	Rolls []arith.Value `json:"rolls,omitzero,omitempty"`
	Board arith.Value   `json:"board_root"`

	// Actions counts actions, and Turns counts turns that their players or the rules ended.
	Actions arith.Int `json:"actions" bits:"24"`
	Turns   arith.Int `json:"turns" bits:"24"`
	// Player is the seat whose turn is open or next. Awaited is the seat to act.
	Player  arith.Int   `json:"player" bits:"3"`
	Awaited arith.Int   `json:"awaited" bits:"3"`
	Scores  []arith.Int `json:"scores" bits:"24"`
	// Ending is 0 until the match ends by play (1), resignation (2) or timeout (3).
	// Loser is the seat that forfeited in the last two cases, and 0 otherwise.
	Ending arith.Int `json:"ending" bits:"2"`
	Loser  arith.Int `json:"loser" bits:"3"`
	// Out is empty in a game without elimination. Otherwise it is 0 for a seat that is still in,
	// and for any other one more than the number of seats that went out in earlier actions.
	Out []arith.Int `json:"out,omitzero,omitempty" bits:"4"`

	Round
	Turn turn.State `json:"turn"`
}

// The values of a state's Ending.
const (
	unfinished = iota
	endedByPlay
	endedByResignation
	endedByTimeout
)

func (state State) isFinished() bool { return state.Ending.Known() != unfinished }

// digest hashes the state. Its tag names the game and its version, so that no game's
// circuit can continue another's match.
func (state State) digest(s arith.Scope, g *rules.Game) arith.Value {
	tag := arith.Tag(fmt.Sprintf("state/%s/%d", g.Name, g.Version))
	return tag.Hash(arith.Pack(s, "state", state)...)
}

// blankState returns zeros in the shape of g's states.
func blankState(g *rules.Game) State {
	state := State{Scores: make([]arith.Int, g.Seats)}
	if g.HasRolls() {
		state.Commitments = make([]arith.Value, rollingParties(g))
	}
	if g.HasSecrets() {
		state.Secrets = make([]arith.Value, g.Seats)
	}
	if hasKind(g, draws) {
		state.Rolls = make([]arith.Value, g.Seats)
	}
	if g.Eliminates {
		state.Out = make([]arith.Int, g.Seats)
	}
	if g.HasSealedMoves() {
		state.MustSeal = make([]arith.Bool, g.Seats)
		state.MustReveal = make([]arith.Bool, g.Seats)
		state.Seals = make([]arith.Value, g.Seats)
	}
	return state
}
