package player

import (
	"context"
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// act gives what the party owes, and then makes the action, if that is not nil.
func (d *draft) act(ctx context.Context, typed *game.Typed) error {
	isUnsigned := typed != nil && d.kindOf(typed).Unsigned
	isSoloReferee := d.rollingSeat() != d.Seat
	if d.Seat == NoSeat && !isUnsigned && (!isSoloReferee || typed != nil) {
		return fmt.Errorf("%w: key %s has no seat in it", ErrNoSeat, d.party.Public())
	}
	if isSoloReferee {
		if err := d.commitAsReferee(); err != nil {
			return err
		}
	}
	if err := d.consent(ctx); err != nil {
		return err
	}
	owedReveal := d.owesReveal()
	// A player who resigns need not give away a dice secret or a move first.
	if !isResignation(typed) && !isResignation(d.chosen) {
		if err := d.countersign(ctx); err != nil {
			return err
		}
		if err := d.reveal(ctx); err != nil {
			return err
		}
	}
	if typed == nil {
		return d.playChosen(ctx)
	}
	if err := d.requireStarted(); err != nil {
		return err
	}
	a, err := parseForSeat(d.Position, *typed, d.Seat)
	if err != nil {
		return err
	}
	if owedReveal && !d.NeedsDecision() && sameJSON(new(game.Spell(d.Game, a)), d.sealed) {
		return nil // The player typed the sealed move again, in order to reveal it.
	}
	if d.kindOf(typed).Sealed && d.isChoosing() && d.Position.Awaited() != d.Seat {
		return d.chooseEarly(ctx, a)
	}
	return d.play(ctx, a)
}

// owesReveal reports whether the party is awaited to reveal a move.
func (d *draft) owesReveal() bool {
	wait := d.Awaited()
	return wait != nil && *wait == Wait{Seat: d.Seat, For: ToReveal}
}

// reveal does nothing unless the match awaits the move that the party has sealed.
func (d *draft) reveal(ctx context.Context) error {
	if !d.owesReveal() {
		return nil
	}
	if err := d.requireRecord(ctx); err != nil {
		return err
	}
	if d.sealed == nil {
		return fmt.Errorf("%w, since it does not have the move that you sealed", ErrRolledBack)
	}
	a, err := parseForSeat(d.Position, *d.sealed, d.Seat)
	if err != nil {
		return err
	}
	return d.play(ctx, a)
}

// chooseEarly keeps a simultaneous move until its seat is awaited, in place of any other.
func (d *draft) chooseEarly(ctx context.Context, a action.Action) error {
	if err := d.requireRecord(ctx); err != nil {
		return err
	}
	if err := d.Position.Check(a, d.party); err != nil {
		return err
	}
	d.chosen = new(game.Spell(d.Game, a))
	d.hasNewChoice = true
	return nil
}

// playChosen signs the action that the party chose earlier, if it may now.
func (d *draft) playChosen(ctx context.Context) error {
	a, isDue := d.dueChoice()
	if !isDue {
		return nil
	}
	return d.play(ctx, a)
}

// dueChoice returns the action that the party chose earlier, and whether it could come next. One
// that is no longer legal is left for the player to replace.
func (d *draft) dueChoice() (a action.Action, isDue bool) {
	if d.chosen == nil || (d.Position.Awaited() != d.Seat && !isResignation(d.chosen)) {
		return a, false
	}
	a, err := parseForSeat(d.Position, *d.chosen, d.Seat)
	return a, err == nil && d.Position.Check(a, d.party) == nil
}

// interruptedRoll returns a seat's pending roll if the next action times out its countersigner, and
// otherwise nil. The seat has shown its dice secret, and must spend that on a roll of its own. If it
// gave it for another seat's roll, that seat would know the dice before it chose its action.
func interruptedRoll(g *rules.Game, pending *action.Signed, next action.Signed, seat int) *game.Typed {
	if pending == nil || pending.Seat != seat || next.Kind != action.Timeout || next.Seat == seat {
		return nil
	}
	return new(game.Spell(g, pending.Action))
}

// owesRoll reports whether the party has an [interruptedRoll] that it can make again.
func (d *draft) owesRoll() bool {
	_, isDue := d.dueChoice()
	return isDue && d.kindOf(d.chosen).Rolls
}

// kindOf is all zeros for a kind that the game does not have.
func (d *draft) kindOf(typed *game.Typed) rules.Kind {
	kind, _ := d.Game.Kind(kindName(typed))
	return kind
}

func kindName(typed *game.Typed) string { return strings.ToLower(strings.TrimSpace(typed.Kind)) }

func isResignation(typed *game.Typed) bool { return typed != nil && kindName(typed) == action.Resign }

// parseForSeat returns an action of the seat's. An unsigned step is the awaited seat's, whoever adds it.
func parseForSeat(position *game.Position, typed game.Typed, seat int) (action.Action, error) {
	typed.Seat = seat
	if kind, _ := position.Game().Kind(kindName(&typed)); kind.Unsigned {
		typed.Seat = position.Awaited()
	}
	a, err := position.Parse(typed)
	if err == nil && a.By != "" {
		const reason = "only a script can say who an action is by; here its author must sign it"
		return a, &game.Rejection{Action: position.Actions() + 1, Code: rules.BadAction, Reason: reason}
	}
	return a, err
}
