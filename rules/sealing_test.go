package rules_test

import (
	"slices"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

type auction struct {
	Bids [2]rules.Int `bits:"3"`
}

var bidding = func() *rules.Game {
	d := bare(rules.Outline{
		Seats:  2,
		Params: []rules.Param{{Name: "amount", Bits: 3}},
		Kinds: []rules.Kind{
			{Name: "bid", Params: []string{"amount"}, Sealed: true},
			{Name: "bluff", Params: []string{"amount"}, Sealed: true},
			{Name: "restart", Sealed: true},
			{Name: "wait"},
		},
	}, func(s rules.Step, b *auction) {
		s.Require(s.Param("amount").Less(rules.Const(7)), "too_high", "that is too much")
		rules.Pick(b.Bids[:], s.Seat()).Set(s.When(s.Is("bid")), s.Param("amount"))
		s.When(s.Is("restart")).AwaitAll()
		s.When(s.IsLastReveal()).EndTurn()
	})
	d.Setup = func(_ *struct{}, start *rules.Start[auction]) error {
		start.AwaitsAll = true
		return nil
	}
	return rules.Define(d)
}()

func bid(seat, amount int) rules.Action {
	return rules.Action{Seat: seat, Kind: "bid", Params: map[string]int{"amount": amount}}
}

func TestSealedMovesAreFixedBeforeAnyIsSeen(t *testing.T) {
	t.Parallel()
	h := mustPlayBare(t, bidding, `0 bid "amount": 3`, `1 bid "amount": 5`)
	var kinds []string
	for _, a := range h.Match.Actions {
		kinds = append(kinds, a.Kind)
	}
	p := h.Position
	if !slices.Equal(kinds, []string{"seal", "seal", "bid", "bid"}) || len(h.Match.Actions[0].Params) > 0 {
		t.Errorf("the actions are %+v", h.Match.Actions)
	}
	if viewOf(t, p) != `{"Bids":[3,5]}` || p.Turns() != 1 || p.Awaited() != 1 || p.Choosing() != nil {
		t.Errorf("the board is %s after %d turns, and seat %d is awaited", viewOf(t, p), p.Turns(), p.Awaited())
	}
	expectRefusals(t, bidding, map[string][]string{
		"must choose a simultaneous move": {"0 wait"},
		"it is another seat's move":       {`1 bid "amount": 1`},
		"that is too much":                {`0 bid "amount": 7`},
		"before the last reveal":          {"0 restart"},
		"not moving at once now":          {`0 bid "amount": 3`, `1 bid "amount": 5`, `1 bid "amount": 1`},
		"give the move itself":            {"0 seal"},
	})
}

func TestASeatCanChooseBeforeItIsAwaited(t *testing.T) {
	t.Parallel()
	h := mustPlayBare(t, bidding)
	p := h.Position
	party := h.Players[1]
	isJudged := p.Check(bid(1, 6), party) == nil && p.Check(bid(1, 7), party) != nil
	if !slices.Equal(p.Choosing(), []int{0, 1}) || !isJudged {
		t.Errorf("seats %v are choosing, and seat 1's bids get %v", p.Choosing(), p.Check(bid(1, 6), party))
	}
	if choices := p.Choices(1, party); len(choices) != 14 {
		t.Errorf("seat 1 has %d choices", len(choices))
	}
}

func TestOnlyTheSealedMoveCanBeRevealed(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, bidding)
	h := mustPlayBare(t, bidding, `0 bid "amount": 3`)
	firstSeal := h.Match.Actions[0]

	// Seat 1 copies the seal, in the hope of opening it in the same way once it has seen that.
	copied := kit.SignAgain(h.Position, action.Signed{
		Nonce: 2, Action: rules.Action{Seat: 1, Kind: action.Seal}, Commitment: firstSeal.Commitment,
	}, h.Players[1])
	sealed, err := h.Position.Apply(copied)
	if err != nil {
		t.Fatal(err)
	}
	h.Position = sealed.After

	bluff := bid(0, 3)
	bluff.Kind = "bluff"
	for _, changed := range []rules.Action{bid(0, 4), bluff} {
		if err := kit.Try(h, changed); rulestest.Code(err) != rules.WrongSeal {
			t.Errorf("%+v: got %v", changed, err)
		}
	}
	if err := kit.Try(h, rules.Action{Kind: "wait"}); rulestest.Code(err) != rules.WrongPhase {
		t.Errorf("an action in place of the reveal: got %v", err)
	}
	firstSeal.Nonce = 3
	sealedAgain := kit.SignAgain(h.Position, firstSeal, h.Players[0])
	if err := kit.Judge(h.Position, sealedAgain, game.Party{}); rulestest.Code(err) != rules.WrongPhase {
		t.Errorf("a second seal: got %v", err)
	}

	revealed, err := h.Play(t.Context(), bid(0, 3))
	if err != nil {
		t.Fatal(err)
	}
	echo := action.Signed{Nonce: 4, Action: bid(1, 3), Salt: revealed.Signed.Salt}
	echo = kit.SignAgain(h.Position, echo, h.Players[1])
	if err := kit.Judge(h.Position, echo, game.Party{}); rulestest.Code(err) != rules.WrongSeal {
		t.Errorf("a copied seal: got %v", err)
	}
	w, _ := h.Position.Pack([]action.Signed{echo}, []game.Digest{h.Position.Digest()})
	if !kit.Pack().Refuses(w) {
		t.Error("a pack accepts a copied seal")
	}
}
