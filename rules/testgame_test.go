package rules_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

// bare returns a game that has an outline and a step function, and nothing to show.
func bare[Board any](outline rules.Outline, step func(rules.Step, *Board)) rules.Definition[struct{}, Board, Board] {
	outline.Name = "bare"
	outline.Version = 1
	outline.PackSize = cmp.Or(outline.PackSize, 4)
	return rules.Definition[struct{}, Board, Board]{
		Outline:  outline,
		Setup:    func(*struct{}, *rules.Start[Board]) error { return nil },
		Step:     step,
		View:     func(b *Board) Board { return *b },
		Describe: func(*Board) string { return "" },
		Narrate:  func(rules.Event, *Board, *Board) string { return "" },
	}
}

// playBare plays actions of a bare game, each checked against the circuit, up to the first that is
// illegal. An action is written as its seat, its kind and any fields, as in `0 bid "amount": 3`.
func playBare(t *testing.T, g *rules.Game, actions ...string) (*game.Hotseat, error) {
	t.Helper()
	var typed []string
	for _, a := range actions {
		words := strings.SplitN(a, " ", 3)
		words[0] = `"seat": ` + words[0]
		words[1] = fmt.Sprintf(`"kind": %q`, words[1])
		typed = append(typed, "{"+strings.Join(words, ", ")+"}")
	}
	players := strings.Join(strings.Split("abcdefgh"[:g.Seats], ""), `", "`)
	const script = `{"game": "bare", "referee": "umpire", "players": ["%s"], "actions": [%s]}`
	return rulestest.New(t, g).Script(fmt.Sprintf(script, players, strings.Join(typed, ", ")))
}

func mustPlayBare(t *testing.T, g *rules.Game, actions ...string) *game.Hotseat {
	t.Helper()
	h, err := playBare(t, g, actions...)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// expectRefusals plays each list of actions, whose last must be refused for the reason that is its key.
func expectRefusals(t *testing.T, g *rules.Game, cases map[string][]string) {
	t.Helper()
	for reason, actions := range cases {
		mustPlayBare(t, g, actions[:len(actions)-1]...)
		if _, err := playBare(t, g, actions...); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%q: got %v, want %q", actions, err, reason)
		}
	}
}

func viewOf(t *testing.T, p *game.Position) string {
	t.Helper()
	view, err := p.View()
	if err != nil {
		t.Fatal(err)
	}
	return string(view)
}
