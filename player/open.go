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
	book := receiptBook{view: view, earlier: earlier, receipts: map[action.Author]*game.Receipt{}}
	unrequested := countBeforeRequested(view.Match.Actions[:earlier], requests)
	if err := p.revisit(view, unrequested, book.add); err != nil {
		return nil, err
	}
	answers := make([]Answer, len(requests))
	for i, request := range requests {
		answers[i] = book.answer(request)
	}
	return answers, nil
}

// countBeforeRequested returns how many actions come before the first that a request asks for again.
func countBeforeRequested(actions []action.Signed, requests []*game.Request) int {
	isRequested := map[action.Author]bool{}
	for _, request := range requests {
		isRequested[request.Author] = true
	}
	for i, a := range actions {
		if a.Author != nil && isRequested[*a.Author] {
			return i
		}
	}
	return len(actions)
}

// revisit gives visit the transition of each action of a view after the first few. It replays the
// match only if the view lacks some of them, since that takes seconds in a long one.
func (p Player) revisit(view *View, skipped int, visit func(*game.Transition)) error {
	wanted := len(view.Match.Actions) - skipped
	if wanted <= len(view.Recent) {
		for _, t := range view.Recent[len(view.Recent)-wanted:] {
			visit(t)
		}
		return nil
	}
	position, err := view.Match.Setup.Begin(p.Games)
	if err != nil {
		return err
	}
	for i, a := range view.Match.Actions {
		t, err := position.Recall(a)
		if err != nil {
			return err
		}
		if i >= skipped {
			visit(t)
		}
		position = t.After
	}
	return nil
}

// A receiptBook answers requests in order, from the match that they led to.
type receiptBook struct {
	view *View
	// earlier is how many actions the match had before the requests.
	earlier int
	// unanswered are the later actions whose requests are still to come.
	unanswered []*game.Transition
	// A valid signature is of just one action, so an Author names that action.
	receipts map[action.Author]*game.Receipt
}

func (b *receiptBook) add(t *game.Transition) {
	switch {
	case t.Signed.Author == nil:
		return
	case t.Signed.Nonce > b.earlier:
		b.unanswered = append(b.unanswered, t)
	default:
		b.receipts[*t.Signed.Author] = t.Receipt()
	}
}

func (b *receiptBook) answer(request *game.Request) Answer {
	position := b.view.Position
	if len(b.unanswered) > 0 {
		position = b.unanswered[0].Before
	}
	a, err := position.Requested(request)
	if err != nil {
		return Answer{Refusal: err}
	}
	if len(b.unanswered) > 0 && *b.unanswered[0].Signed.Author == request.Author {
		b.receipts[request.Author] = b.unanswered[0].Receipt()
		b.unanswered = b.unanswered[1:]
		return Answer{Receipt: b.receipts[request.Author]}
	}
	a.Seat = b.view.Seat
	return Answer{Receipt: b.receipts[request.Author], Refusal: position.Check(a, game.Party{})}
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
