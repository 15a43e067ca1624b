package game

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A Transition is one action, with all that follows from it.
type Transition struct {
	Before, After *Position
	Signed        action.Signed
	Event         rules.Event
	// Turn is the number of the action's turn, or 0 before the first. Phase is its
	// phase, or "".
	Turn  int
	Phase string
	// Witness has no advice if the action brings its own proof.
	Witness Witness
}

// Narrate says what the action did, in words that follow its player's name.
func (t *Transition) Narrate() string {
	switch t.Event.Kind {
	case action.Resign:
		return "resigns"
	case action.Timeout:
		return "is timed out by the referee"
	}
	if t.isSeal() {
		return "seals a move"
	}
	return definitionOf(t.Before.game).Narrate(t.Event, t.Before.board, t.After.board)
}

// Draw returns the board after the action, which shows what the action did if the game can
// draw that. It returns nil if the game has no picture.
func (t *Transition) Draw() *rules.Picture {
	if t.Event.Kind == action.Resign || t.Event.Kind == action.Timeout || t.isSeal() {
		return t.After.Draw()
	}
	return definitionOf(t.Before.game).DrawAction(t.Event, t.Before.board, t.After.board)
}

func (t *Transition) isSeal() bool { return isSeal(t.Before.game, t.Before.kindOf(t.Event.Action)) }

// transition returns what people and programs are told of a step's result.
func (p *Position) transition(a action.Signed, r stepResult) *Transition {
	kind := p.kindOf(a.Action)
	t := &Transition{
		Before: p,
		After: &Position{
			matchInfo: p.matchInfo,
			state:     r.state,
			digest:    r.to.Element(),
			board:     r.board,
			seedUses:  slices.Clone(p.seedUses),
			reason:    r.reason(),
		},
		Signed: a,
		Event:  rules.Event{Action: a.Action, Reports: r.progress.Reports},
		Turn:   r.state.Turn.Nonce.Known(),
		Phase:  kind.Phase,
	}
	if kind.Rolls {
		for _, die := range r.input.Dice {
			t.Event.Dice = append(t.Event.Dice, die.Known())
		}
	}
	return t
}

// reason says why the step ended the match, if it did.
func (r stepResult) reason() string {
	seat := r.state.Loser.Known()
	switch ending := r.state.Ending.Known(); {
	case ending == unfinished:
		return ""
	case ending == endedByResignation:
		return fmt.Sprintf("seat %d resigned", seat)
	case ending == endedByTimeout:
		return fmt.Sprintf("seat %d was timed out", seat)
	case r.progress.Reason != "":
		return r.progress.Reason
	case len(r.state.Out) > 0 && arith.Count(r.state.isOut()...).Known() >= len(r.state.Out)-1:
		return "no two seats are left"
	}
	return ""
}
