package player

import (
	"context"
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// This file is for games in which people without a seat take part.

// An Answer is what came of one request. A request that the match held already has both a
// refusal and its receipt, so a receipt that is lost can be had again.
type Answer struct {
	// Receipt is nil unless the match holds the request's action.
	Receipt *game.Receipt
	// Refusal is nil if the action has just been added.
	Refusal error
}

// TakeIn first gives any consent that the party owes. It then adds each request that is legal,
// in order, and passes over the others. The party must be the seat that is awaited.
func (p Player) TakeIn(ctx context.Context, m *game.Match, requests []*game.Request) (*View, []Answer, error) {
	view, err := p.extend(ctx, m, fingerprint(requests), func(d *draft) error {
		if err := d.prepareToTakeIn(ctx); err != nil {
			return err
		}
		for _, request := range requests {
			if err := d.takeIn(ctx, request); err != nil && !isRefusal(err) {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	answers, err := p.answer(requests, view, len(m.Actions))
	if err != nil {
		return nil, nil, err
	}
	return view, answers, nil
}

func (d *draft) prepareToTakeIn(ctx context.Context) error {
	if d.Seat == NoSeat {
		return fmt.Errorf("%w: key %s has no seat in it", ErrNoSeat, d.player.Signer.Public())
	}
	if err := d.consent(ctx); err != nil {
		return err
	}
	wait := d.Awaited()
	if wait != nil && *wait != (Wait{Seat: d.Seat, For: ToAct}) {
		return fmt.Errorf("%w: seat %d is to %s", ErrWaiting, wait.Seat, wait.For)
	}
	return nil
}

func (d *draft) takeIn(ctx context.Context, request *game.Request) error {
	if len(d.Match.Actions) == game.MaxActions {
		return fmt.Errorf("the match would pass the limit of %d actions", game.MaxActions)
	}
	a, err := d.Position.Requested(request)
	if err != nil {
		return err
	}
	a.Seat = d.Seat
	return d.play(ctx, a)
}

// isRefusal reports whether an error is the fault of one request, and so stops no other.
func isRefusal(err error) bool {
	_, isIllegal := errors.AsType[*game.Rejection](err)
	return isIllegal || errors.Is(err, jsonfile.ErrMalformed)
}

// answer says what came of the requests, of which the legal ones follow the first few actions
// of the view's match. It goes by that alone, so a call repeated after a crash has the same answers.
func (p Player) answer(requests []*game.Request, view *View, earlier int) ([]Answer, error) {
	m := view.Match
	start, err := m.Setup.Begin(p.Games)
	if err != nil {
		return nil, err
	}
	book := receiptBook{position: start, receipts: map[action.Author]*game.Receipt{}}
	for _, a := range m.Actions[:earlier] {
		if err := book.add(a); err != nil {
			return nil, err
		}
	}

	added := m.Actions[earlier:]
	answers := make([]Answer, len(requests))
	for i, request := range requests {
		a, err := book.position.Requested(request)
		if err != nil {
			answers[i].Refusal = err
			continue
		}
		a.Seat = view.Seat
		answers[i].Refusal = book.position.Check(a, game.Party{})
		if answers[i].Refusal == nil && len(added) > 0 {
			if err := book.add(added[0]); err != nil {
				return nil, err
			}
			added = added[1:]
		}
		answers[i].Receipt = book.receipts[request.Author]
	}
	return answers, nil
}

// A receiptBook follows a match that has been checked, and keeps its open actions' receipts.
type receiptBook struct {
	position *game.Position
	// A valid signature is of just one action, so an Author names that action.
	receipts map[action.Author]*game.Receipt
}

func (b *receiptBook) add(a action.Signed) error {
	t, err := b.position.Recall(a)
	if err != nil {
		return err
	}
	b.position = t.After
	if a.Author != nil {
		b.receipts[*a.Author] = t.Receipt()
	}
	return nil
}

// Advance checks a match, and adds every step that is due and needs no signature. It uses
// neither the party's key nor its journal. The view's Recent has just the steps that it added.
func (p Player) Advance(ctx context.Context, m *game.Match) (*View, error) {
	p.Signer = nil
	d, err := p.receive(ctx, m, nil)
	if err != nil {
		return nil, err
	}
	d.Recent = nil
	for d.hasStarted() && d.Match.Pending == nil && len(d.Match.Actions) < game.MaxActions {
		next := unsignedStep(d.Position)
		if next == nil {
			break
		}
		d.advance(next)
	}
	return d.View, nil
}

// unsignedStep returns the legal step that needs no signature, or nil if there is none.
func unsignedStep(position *game.Position) *game.Transition {
	for _, kind := range position.Game().Kinds {
		if !kind.Unsigned {
			continue
		}
		step := action.Action{Seat: position.Awaited(), Kind: kind.Name}
		if next, err := position.Apply(action.Signed{Nonce: position.Actions() + 1, Action: step}); err == nil {
			return next
		}
	}
	return nil
}
