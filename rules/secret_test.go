package rules_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

type card struct {
	Rank rules.Int `bits:"8"`
}

type typedCard struct {
	Rank int `json:"rank"`
}

// highCard's one action scores the better of a hidden card and what sofar gives.
func highCard(sofar func(rules.Step) rules.Int) *rules.Game {
	return rules.Define(rules.Definition[struct{}, card, int]{
		Outline: rules.Outline{
			Name: "high_card", Version: 1, Seats: 1,
			Params: []rules.Param{{Name: "best", Bits: 8}},
			Kinds:  []rules.Kind{{Name: "draw", Secret: rules.Hides, Discloses: []string{"best"}}},
		},
		Secret: rules.Secret[card, typedCard, card]{
			Parse: func(c typedCard) (card, error) { return card{rules.Const(c.Rank)}, nil },
			Step:  func(s rules.Step, _ *card, c card) { s.Disclose("best", sofar(s).Max(c.Rank)) },
		},
		Setup:    func(*struct{}, *rules.Start[card]) error { return nil },
		Step:     func(s rules.Step, _ *card) { s.SetScore(s.Seat(), s.Param("best")) },
		View:     func(*card) int { return 0 },
		Describe: func(*card) string { return "" },
		Narrate:  func(rules.Event, *card, *card) string { return "" },
	})
}

func TestDisclosureCannotFeedOnItself(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, highCard(func(s rules.Step) rules.Int { return s.Score(s.Seat()) }))
	h, err := kit.Script(`{"game": "high_card", "players": ["a"], "actions": []}`)
	if err != nil {
		t.Fatal(err)
	}
	draw := rules.Action{Kind: "draw", Secret: rules.Hide(typedCard{3})}
	signed, party, err := h.Sign(draw)
	if err != nil || signed.Params["best"] != 3 {
		t.Fatalf("got %v, %v", signed.Params, err)
	}
	if text, err := h.Position.DescribeSecret(0, party); text != "" || err != nil {
		t.Errorf("with no Describe: got %q, %v", text, err)
	}
	// The cheat signs the history that a best of 200 leads to.
	signed.Params["best"] = 200
	forced, _ := h.Position.Force(signed, party)
	signed.Signature, err = party.Sign(action.Message{State: h.Position.Digest(), History: forced.After.State().History.Element()})
	if err != nil {
		t.Fatal(err)
	}
	if err := kit.Judge(h.Position, signed, party); rulestest.Code(err) != rules.WrongSecret {
		t.Errorf("got %v", err)
	}

	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "which it is to disclose") {
			t.Errorf("reading the parameter itself: got %s", got)
		}
	}()
	game.NewCircuit(highCard(func(s rules.Step) rules.Int { return s.Param("best") }))
}
