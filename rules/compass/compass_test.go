package compass_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestCircuitAgreesOnRandomPlay(t *testing.T) {
	if testing.Short() {
		t.Skip("it alters every input")
	}
	t.Parallel()
	rulestest.Check(t, compass.Game, 1, 2)
}

func script(setup string, actions ...string) string {
	const form = `{"game": "compass", "players": ["a", "b"], "setup": {%s}, "actions": [%s]}`
	return fmt.Sprintf(form, setup, strings.Join(actions, ","))
}

// A recordedMatch has the positions and charges that Counterfeit Compass's own code gives.
type recordedMatch struct {
	Winner *int `json:"winner"`
	Steps  []struct {
		Action game.Typed   `json:"action"`
		After  compass.View `json:"after"`
		Expect rules.Code   `json:"expect"`
	} `json:"steps"`
}

func TestGames(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("testdata/games.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	kit := rulestest.New(t, compass.Game)
	count := 0
	for line := range bytes.Lines(text) {
		var recorded recordedMatch
		if err := json.Unmarshal(line, &recorded); err != nil {
			t.Fatal(err)
		}
		count++
		if testing.Short() && count > 2 {
			continue
		}
		h, err := kit.Script(script(""))
		if err != nil {
			t.Fatal(err)
		}
		for i, step := range recorded.Steps {
			a, err := h.Position.Parse(step.Action)
			if err == nil {
				err = kit.Play(h, a)
			}
			if rulestest.Code(err) != cmp.Or(step.Expect, "ok") {
				t.Fatalf("match %d, action %d: got %v", count, i+1, err)
			}
			if got := view(t, h); err == nil && got != step.After {
				t.Fatalf("match %d, action %d: got %v, want %v", count, i+1, got, step.After)
			}
		}
		if !reflect.DeepEqual(h.Position.Outcome().Winner, recorded.Winner) {
			t.Errorf("match %d has the wrong winner", count)
		}
	}
	if count != 40 {
		t.Errorf("read %d matches", count)
	}
}

func view(t *testing.T, h *game.Hotseat) compass.View {
	t.Helper()
	text, err := h.Position.View()
	if err != nil {
		t.Fatal(err)
	}
	var v compass.View
	if err := json.Unmarshal(text, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

// Around the centre of the original grid are E, S, W and N: a tie, so it reads E.
const (
	hide0     = `{"seat": 0, "kind": "hide", "grid": ["SSSEE", "NNEEE", "NNESS", "WWWSS", "WWWSS"]}`
	hide1     = `{"seat": 1, "kind": "hide", "grid": ["NNEEE", "NNEEE", "NNESS", "WWWSS", "WWWSS"]}`
	truth     = `{"seat": 1, "kind": "read", "direction": "E"}`
	bluff     = `{"seat": 1, "kind": "read", "direction": "n"}`
	challenge = `{"seat": 0, "kind": "challenge"}`
	answer    = `{"seat": 1, "kind": "answer"}`
	step      = `{"seat": 0, "kind": "step"}`
)

func TestRules(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		want    rules.Code
		actions []string
	}{
		{"ok", []string{hide0, hide1, truth, challenge, answer, step}},
		{"ok", []string{hide0, hide1, bluff, step}},
		{"ok", []string{hide0, hide1, bluff, challenge, `{"seat": 1, "kind": "resign"}`}},
		{compass.TooManyChanges, []string{strings.Replace(hide0, "SSSEE", "SSSSE", 1)}},
		{compass.FalseReading, []string{hide0, hide1, bluff, challenge, answer}},
		{rules.WrongTurn, []string{hide1}},
		{rules.WrongTurn, []string{hide0, hide0}},
		{rules.WrongTurn, []string{hide0, hide1, truth, challenge, step}},
		{rules.WrongPhase, []string{step}},
		{rules.WrongPhase, []string{hide0, truth}},
		{rules.WrongPhase, []string{hide0, hide1, hide1}},
		{rules.WrongPhase, []string{hide0, hide1, truth, hide0}},
		{rules.WrongPhase, []string{hide0, hide1, answer}},
		{rules.WrongPhase, []string{hide0, hide1, truth, challenge, answer, challenge}},
		{rules.BadAction, []string{hide0, hide1, strings.Replace(truth, "E", "up", 1)}},
		{rules.BadAction, []string{strings.Replace(hide0, "SSSEE", "SSXEE", 1)}},
		{rules.BadAction, []string{strings.Replace(hide0, `"SSSEE", `, "", 1)}},
	} {
		h, err := rulestest.New(t, compass.Game).Script(script("", c.actions...))
		failsEarly := err != nil && h.Position.Actions() != len(c.actions)-1
		if rulestest.Code(err) != c.want || failsEarly {
			t.Errorf("%v: got %v, want %s", c.actions, err, c.want)
		}
		if err != nil && strings.Contains(err.Error(), "SS") {
			t.Errorf("the error quotes a grid: %v", err)
		}
	}
}

func TestDrawAtTheTurnLimit(t *testing.T) {
	t.Parallel()
	h, err := rulestest.New(t, compass.Game).Script(script(`"max_turns": 1`, hide0, hide1, truth, step))
	if err != nil {
		t.Fatal(err)
	}
	o := h.Position.Outcome()
	if !o.Finished || o.Winner != nil || h.Position.Turns() != 1 || view(t, h).Charges[0] != 1 {
		t.Errorf("got %+v", o)
	}
}

func TestGridCannotBeSwappedAfterHiding(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, compass.Game)
	h, err := kit.Script(script("", hide0, hide1, truth))
	if err != nil {
		t.Fatal(err)
	}
	honest := h.Players[0]
	cheat := h.Players[0]
	cheat.Secret = rules.Hide(compass.Grid{Rows: []string{"NNEEE", "NNEEE", "NNEES", "WWWSS", "WWWSS"}})
	signed, err := h.Position.Sign(rules.Action{Kind: "step"}, cheat)
	if err != nil || signed.Params["charge"] != 2 {
		t.Fatalf("the other grid should give 2 charge: %v, %v", signed.Params, err)
	}
	// The cheat's grid is not the one hidden, and the honest one gives less charge.
	for _, party := range []game.Party{cheat, honest} {
		if err := kit.Judge(h.Position, signed, party); rulestest.Code(err) != rules.WrongSecret {
			t.Errorf("got %v", err)
		}
	}
}
