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
	// Commitments are to each seat's next dice secret.
	Commitments []arith.Value `json:"commitments"`
	// Secrets are commitments to what each seat has hidden, or 0.
	Secrets []arith.Value `json:"secrets"`
	Board   arith.Value   `json:"board_root"`

	// Actions counts actions, and Turns counts turns that their players ended.
	Actions rules.Int `json:"actions" bits:"24"`
	Turns   rules.Int `json:"turns" bits:"24"`
	// Player is the seat whose turn is open or next. Awaited is the seat to act.
	Player  rules.Int   `json:"player" bits:"3"`
	Awaited rules.Int   `json:"awaited" bits:"3"`
	Scores  []rules.Int `json:"scores" bits:"24"`
	// Ending is 0 until the match ends by play (1), resignation (2) or timeout (3).
	// Loser is the seat that forfeited in the last two cases, and 0 otherwise.
	Ending rules.Int `json:"ending" bits:"2"`
	Loser  rules.Int `json:"loser" bits:"3"`

	Turn turn.State `json:"turn"`
}

const (
	unfinished = iota
	endedByPlay
	endedByResignation
	endedByTimeout
)

// digest's tag names the game and its version, so that no game's circuit can
// continue another's match.
func (state State) digest(s arith.Scope, g *rules.Game) arith.Value {
	return arith.Tag(fmt.Sprintf("state/%s/%d", g.Name, g.Version)).Hash(arith.Pack(s, "state", state)...)
}

// blankState returns zeros in the shape of g's states.
func blankState(g *rules.Game) State {
	state := State{Scores: make([]rules.Int, g.Seats)}
	if g.Dice > 0 {
		state.Commitments = make([]arith.Value, g.Seats)
	}
	if g.HasSecrets() {
		state.Secrets = make([]arith.Value, g.Seats)
	}
	return state
}

// An Ending is how a match ended.
type Ending string

// The endings.
const (
	ByPlay        Ending = "play"
	ByResignation Ending = "resign"
	ByTimeout     Ending = "timeout"
)

// An Outcome is the result of a match so far.
type Outcome struct {
	Finished bool `json:"finished"`
	// Winner is a seat, or nil for a draw or an unfinished match.
	Winner  *int    `json:"winner"`
	EndedBy *Ending `json:"ended_by"`
}

// outcome gives the win to the one highest score among seats that did not forfeit.
func (state State) outcome() Outcome {
	ending := state.Ending.Known()
	if ending == unfinished {
		return Outcome{}
	}
	endings := [...]Ending{endedByPlay: ByPlay, endedByResignation: ByResignation, endedByTimeout: ByTimeout}
	outcome := Outcome{Finished: true, EndedBy: &endings[ending]}
	best := -1
	for seat, score := range state.Scores {
		switch {
		case ending != endedByPlay && seat == state.Loser.Known():
		case score.Known() > best:
			outcome.Winner = &seat
			best = score.Known()
		case score.Known() == best:
			outcome.Winner = nil
		}
	}
	return outcome
}
