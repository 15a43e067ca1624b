package rules_test

import (
	"strings"
	"testing"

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

func parseCard(typed typedCard) (card, error) { return card{Rank: rules.Const(typed.Rank)}, nil }

// highCard's one action scores the better of a hidden card and what soFar gives.
func highCard(soFar func(rules.Step) rules.Int) *rules.Game {
	return rules.Define(rules.Definition[struct{}, card, int]{
		Outline: rules.Outline{
			Name: "high_card", Version: 1, Seats: 1,
			Params: []rules.Param{{Name: "best", Bits: 8}},
			Kinds:  []rules.Kind{{Name: "draw", Secret: rules.Hides, Discloses: []string{"best"}}},
		},
		Secret: rules.Secret[card, typedCard, card]{
			Parse: parseCard,
			Step:  func(s rules.Step, _ *card, c card) { s.Disclose("best", soFar(s).Max(c.Rank)) },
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
	signed.Params["best"] = 200
	signed = kit.SignAgain(h.Position, signed, party)
	if err := kit.Judge(h.Position, signed, party); rulestest.Code(err) != rules.WrongSecret {
		t.Errorf("got %v", err)
	}

	readsItself := highCard(func(s rules.Step) rules.Int { return s.Param("best") })
	if got := panicOf(func() { game.NewCircuit(readsItself) }); !strings.Contains(got, "which it is to disclose") {
		t.Errorf("reading the parameter itself: got %s", got)
	}
}
