package player_test

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"reflect"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/lottery"
	"github.com/turnfold/turnfold/rules/rulestest"
)

// openRound returns the seats of a round of the Lottery, and its match once both have joined.
func openRound(t *testing.T) (operator, witness party, joined *game.Match) {
	operator = newParty(t, inMemory)
	witness = newParty(t, inMemory)
	operator.Games = game.Games{lottery.Game}
	witness.Games = operator.Games
	setup, err := game.NewSetup(lottery.Game, nil, rand.Reader)
	check(t, err)
	offered, err := operator.Offer(t.Context(), setup)
	check(t, err)
	return operator, witness, witness.join(offered.Match)
}

// purchase returns a stranger's request for a ticket.
func purchase(t *testing.T, m *game.Match, quantity int) *game.Request {
	start, err := m.Setup.Begin(game.Games{lottery.Game})
	check(t, err)
	buyer, err := action.GenerateKey(rand.Reader)
	check(t, err)
	a := action.Action{
		Kind:   "buy",
		Params: map[string]int{"quantity": quantity},
		Lists:  map[string][]int{"digits": {1, 2, 3, 4, 5, 6}},
	}
	request, err := start.NewRequest(a, buyer)
	check(t, err)
	return request
}

func (p party) takeIn(m *game.Match, requests ...*game.Request) (*game.Match, []player.Answer) {
	p.t.Helper()
	view, answers, err := p.TakeIn(p.t.Context(), m, requests)
	check(p.t, err)
	return view.Match, answers
}

func TestEachRequestGetsItsOwnAnswer(t *testing.T) {
	t.Parallel()
	operator, _, joined := openRound(t)
	_, _, otherRound := openRound(t)
	first := purchase(t, joined, 1)
	moved := purchase(t, otherRound, 1)
	moved.Match = first.Match
	requests := []*game.Request{first, purchase(t, joined, 101), moved, first, purchase(t, joined, 2)}
	sold, answers := operator.takeIn(joined, requests...)

	wantCodes := []rules.Code{"ok", lottery.BadQuantity, rules.BadSignature, lottery.Repeated, "ok"}
	wantActions := []int{1, 0, 0, 1, 2}
	for i, answer := range answers {
		number := 0
		if answer.Receipt != nil {
			number = answer.Receipt.Action.Nonce
		}
		if rulestest.Code(answer.Refusal) != wantCodes[i] || number != wantActions[i] {
			t.Errorf("request %d: got %v and action %d", i, answer.Refusal, number)
		}
	}

	// The operator's machine stops before it has written the match or any receipt.
	soldAgain, answersAgain := operator.takeIn(joined, requests...)
	if !player.Extends(sold, soldAgain) || !reflect.DeepEqual(answers, answersAgain) {
		t.Errorf("a repeated call gives %d actions, and %v", len(soldAgain.Actions), answersAgain)
	}
}

func TestAnEarlierRequestGetsItsFirstReceiptAmongNewOnes(t *testing.T) {
	t.Parallel()
	operator, _, joined := openRound(t)
	old := purchase(t, joined, 2)
	sold, firstAnswers := operator.takeIn(joined, purchase(t, joined, 1), old)

	// The forgery has the author and signature of the request that follows it.
	honest := purchase(t, joined, 3)
	forged := purchase(t, joined, 90)
	forged.Author = honest.Author
	requests := []*game.Request{forged, honest, old}
	for _, call := range []string{"first", "repeated"} {
		_, answers := operator.takeIn(sold, requests...)
		if rulestest.Code(answers[0].Refusal) != rules.BadSignature || answers[0].Receipt != nil {
			t.Errorf("%s call: the forgery gets %v", call, answers[0])
		}
		if answers[1].Refusal != nil || answers[1].Receipt.Action.Nonce != 3 {
			t.Errorf("%s call: the new request gets %v", call, answers[1])
		}
		hasFirstReceipt := reflect.DeepEqual(answers[2].Receipt, firstAnswers[1].Receipt)
		if rulestest.Code(answers[2].Refusal) != lottery.Repeated || !hasFirstReceipt {
			t.Errorf("%s call: the old request gets %v", call, answers[2])
		}
	}
}

func TestAReceiptShowsADroppedPurchase(t *testing.T) {
	t.Parallel()
	operator, witness, joined := openRound(t)
	cheat := operator.clone()
	quitter := operator.clone()
	request := purchase(t, joined, 1)
	sold, answers := operator.takeIn(joined, request)
	receipt := answers[0].Receipt
	dropped, _ := cheat.takeIn(joined, purchase(t, joined, 1), request)
	resigned := quitter.act(joined, &game.Typed{Kind: action.Resign})

	stranger := party{Player: player.Player{Games: operator.Games}, t: t}
	start := stranger.look(joined).Position
	check(t, start.CheckReceipt(receipt))
	for name, c := range map[string]struct {
		match  *game.Match
		isKept bool
		err    error
	}{
		"early":    {joined, false, nil},
		"sold":     {sold, true, nil},
		"dropped":  {dropped, false, game.ErrReceiptNotKept},
		"resigned": {resigned, false, game.ErrReceiptNotKept},
	} {
		isKept, err := receipt.IsKeptIn(stranger.look(c.match).Recent)
		if isKept != c.isKept || !errors.Is(err, c.err) {
			t.Errorf("%s: got %t and %v", name, isKept, err)
		}
	}

	for name, alter := range map[string]func(*game.Receipt){
		"number":    func(r *game.Receipt) { r.Action.Nonce++ },
		"seat":      func(r *game.Receipt) { r.Action.Seat = 1 },
		"no seat":   func(r *game.Receipt) { r.Action.Seat = 7 },
		"author":    func(r *game.Receipt) { r.Action.Author = &purchase(t, joined, 1).Author },
		"no author": func(r *game.Receipt) { r.Action.Author = nil },
		"board":     func(r *game.Receipt) { r.Before.Board = r.Before.History },
		"signature": func(r *game.Receipt) { r.Action.Signature = *sold.Consents[0] },
	} {
		altered := *receipt
		alter(&altered)
		expectNamed(t, name, start.CheckReceipt(&altered), game.ErrBadReceipt)
	}
	_, _, err := witness.TakeIn(t.Context(), sold, []*game.Request{purchase(t, joined, 1)})
	expect(t, err, player.ErrWaiting)
}

func expectNamed(t *testing.T, name string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

// The witness knows the digits once the draw is sent, so they must be the only ones.
func TestAWitnessWhoWalksAwayGetsNoOtherDraw(t *testing.T) {
	t.Parallel()
	operator, _, joined := openRound(t)
	sold, _ := operator.takeIn(joined, purchase(t, joined, 1))
	sent := operator.act(sold, &game.Typed{Kind: "draw"})

	late := []*game.Request{purchase(t, joined, 100)}
	_, _, err := operator.TakeIn(t.Context(), sent, late)
	expect(t, err, player.ErrWaiting)
	_, _, err = operator.TakeIn(t.Context(), sold, late)
	expect(t, err, player.ErrForked)

	refunded := operator.act(sent, &game.Typed{Kind: action.Resign})
	if !operator.look(refunded).Position.Outcome().Finished {
		t.Error("the operator cannot end the round")
	}
}

func FuzzRequestsAndReceipts(f *testing.F) {
	var first *game.Transition
	_, err := game.Simulation{Game: lottery.Game, Actions: lottery.Actions(1)}.Play(f.Context(),
		func(t *game.Transition) error {
			first = cmp.Or(first, t)
			return nil
		})
	if err != nil {
		f.Fatal(err)
	}
	start := first.Before
	bought := first.Signed.Action
	params := game.Spell(lottery.Game, bought).Fields
	request := game.Request{Match: start.Match(), Kind: bought.Kind, Params: params, Author: *bought.Author}
	for _, marshal := range []func() ([]byte, error){request.Marshal, first.Receipt().Marshal} {
		file, err := marshal()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(file)
	}

	f.Fuzz(func(t *testing.T, text []byte) {
		expectBought := func(a action.Action) {
			if !reflect.DeepEqual(game.Spell(lottery.Game, a), game.Spell(lottery.Game, bought)) {
				t.Errorf("%v holds, and nobody signed it", a)
			}
		}
		if request, err := game.ReadRequest(bytes.NewReader(text)); err == nil {
			if a, err := start.Requested(request); err == nil {
				expectBought(a)
			}
		}
		if receipt, err := game.ReadReceipt(bytes.NewReader(text)); err == nil && start.CheckReceipt(receipt) == nil {
			expectBought(receipt.Action.Action)
		}
	})
}
