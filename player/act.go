package player

import (
	"context"
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// act gives what the party owes, and then makes the action, if that is not nil.
func (d *draft) act(ctx context.Context, typed *game.Typed) error {
	if d.Seat == NoSeat {
		return fmt.Errorf("%w: key %s has no seat in it", ErrNoSeat, d.party.Public())
	}
	if err := d.consent(ctx); err != nil {
		return err
	}
	// A player who resigns need not reveal a dice secret first.
	if !isResignation(typed) && !isResignation(d.chosen) {
		if err := d.countersign(ctx); err != nil {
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
	return d.play(ctx, a)
}

// playChosen signs the action that the party chose earlier, if it is legal now.
func (d *draft) playChosen(ctx context.Context) error {
	if d.chosen == nil {
		return nil
	}
	a, err := parseForSeat(d.Position, *d.chosen, d.Seat)
	if err != nil {
		return err
	}
	if isLegal := d.Position.Check(a, d.party) == nil; !isLegal {
		return nil
	}
	d.chosen = nil
	return d.play(ctx, a)
}

func isResignation(typed *game.Typed) bool {
	return typed != nil && strings.EqualFold(typed.Kind, action.Resign)
}

func parseForSeat(position *game.Position, typed game.Typed, seat int) (action.Action, error) {
	typed.Seat = seat
	return position.Parse(typed)
}
