package wolf_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
	"github.com/turnfold/turnfold/rules/wolf"
)

func TestCircuitAgreesOnRandomPlay(t *testing.T) {
	t.Parallel()
	rulestest.Check(t, wolf.Game, 1, 2, 3)
}

// script expands actions such as "0 kill 5", which are separated by commas.
func script(short string) string {
	var actions []string
	for a := range strings.SplitSeq(short, ",") {
		words := strings.Fields(a)
		sheep := ""
		if len(words) > 2 {
			sheep = `, "sheep": ` + words[2]
		}
		actions = append(actions, fmt.Sprintf(`{"seat": %s, "kind": %q%s}`, words[0], words[1], sheep))
	}
	return `{"game": "wolf", "players": ["a", "b"], "actions": [` + strings.Join(actions, ",") + `]}`
}

// After this the wolf, in the corner, has one neighbour left, and then none.
const (
	cornered = "0 hide 0, 0 kill 1, 1 mark 4, 0 answer"
	starving = cornered + ", 0 kill 5, 1 mark 15, 0 answer"
)

func TestRules(t *testing.T) {
	t.Parallel()
	for actions, want := range map[string]rules.Code{
		starving + ", 0 starve":                            "ok",
		cornered + ", 0 starve":                            wolf.MustKill,
		cornered + ", 0 kill 1":                            wolf.SheepDead,
		cornered + ", 0 kill 4":                            wolf.SheepDead,
		cornered + ", 0 kill 5, 1 mark 5":                  wolf.SheepDead,
		cornered + ", 0 hide 9":                            rules.WrongPhase,
		"0 hide 5, 0 kill 15":                              wolf.NotAdjacent,
		"0 hide 5, 0 kill 5":                               wolf.NotAdjacent,
		"0 hide 3, 0 kill 4":                               wolf.NotAdjacent, // rows do not wrap
		"0 hide 16":                                        rules.BadAction,
		"0 hide 5, 0 kill 16":                              rules.BadAction,
		"1 hide 5":                                         rules.WrongTurn,
		"0 kill 5":                                         rules.WrongPhase,
		"0 hide 5, 0 kill 6, 0 answer":                     rules.WrongTurn,
		"0 hide 5, 0 kill 6, 1 kill 7":                     rules.WrongPhase,
		"0 hide 5, 0 kill 6, 1 mark 5, 0 answer, 0 kill 4": rules.WrongTurn,
		"0 hide 5, 0 kill 6, 1 mark 5, 0 answer, 1 hide 5": "ok",
	} {
		_, err := rulestest.New(t, wolf.Game).Script(script(actions))
		if rulestest.Code(err) != want {
			t.Errorf("%s: got %v, want %s", actions, err, want)
		}
	}
}

func TestHalvesAndScores(t *testing.T) {
	t.Parallel()
	const (
		first  = starving + ", 0 starve, 1 mark 14, 0 answer"
		found  = ", 1 hide 5, 1 kill 1, 0 mark 5, 1 answer"
		evades = ", 1 hide 5, 1 kill 1, 0 mark 0, 1 answer, 1 kill 6, 0 mark 2, 1 answer"
	)
	for actions, want := range map[string]string{
		first + found: "[2 1] winner 0 after 4",
		first + evades + ", 1 kill 9, 0 mark 3, 1 answer": "[2 3] winner 1 after 6",
		"0 hide 5, 0 kill 6, 1 mark 5, 0 answer" + found:  "[1 1] winner none after 2",
	} {
		h, err := rulestest.New(t, wolf.Game).Script(script(actions))
		if err != nil || !h.Position.Outcome().Finished {
			t.Fatalf("%s: %v", actions, err)
		}
		var v wolf.View
		if text, err := h.Position.View(); err != nil || json.Unmarshal(text, &v) != nil {
			t.Fatal("no view")
		}
		winner := "none"
		if seat := h.Position.Outcome().Winner; seat != nil {
			winner = strconv.Itoa(*seat)
		}
		if got := fmt.Sprint(v.Scores, " winner ", winner, " after ", h.Position.Turns()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnswerCannotBeFalse(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, wolf.Game)
	h, err := kit.Script(script("0 hide 5, 0 kill 6, 1 mark 5"))
	if err != nil {
		t.Fatal(err)
	}
	honest := h.Players[0]
	liar := h.Players[0]
	liar.Secret = rules.Hide(wolf.Lair{Sheep: 7})
	signed, err := h.Position.Sign(rules.Action{Kind: "answer"}, liar)
	if err != nil || signed.Params["found"] != 0 {
		t.Fatalf("the lie should be that it is not found: %v, %v", signed.Params, err)
	}
	for _, party := range []game.Party{liar, honest} {
		if err := kit.Judge(h.Position, signed, party); rulestest.Code(err) != rules.WrongSecret {
			t.Errorf("got %v", err)
		}
	}
}

// With sixteen possible secrets, an unsalted commitment would give the wolf away.
func TestCommitmentsAreSalted(t *testing.T) {
	t.Parallel()
	h, err := rulestest.New(t, wolf.Game).Script(script("0 hide 5"))
	if err != nil {
		t.Fatal(err)
	}
	start, err := h.Match.Setup.Begin(game.Games{wolf.Game})
	if err != nil {
		t.Fatal(err)
	}
	guessesRight := func(party game.Party) bool {
		guess, err := start.Sign(rules.Action{Kind: "hide"}, party)
		if err != nil {
			t.Fatal(err)
		}
		return guess.Commitment == h.Match.Actions[0].Commitment
	}
	withoutSeed := game.Party{Signer: h.Players[0].Signer, Secret: h.Players[0].Secret}
	if !guessesRight(h.Players[0]) {
		t.Error("the seed and the secret do not give the commitment")
	}
	if guessesRight(withoutSeed) {
		t.Error("the secret alone gives the commitment")
	}
}
