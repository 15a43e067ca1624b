package competition_test

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/darts"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
)

var (
	games = game.Games{nim.Game, arena.Game, darts.Solo, darts.Trio, darts.Knockout, darts.Practice}

	red      = newKey()
	blue     = newKey()
	stranger = newKey()
	referee  = newKey()

	noon = time.Date(2027, 6, 1, 12, 0, 0, 0, time.UTC)
)

// setups has the options with which the tests play each game.
var setups = map[*rules.Game]jsontext.Value{
	// Whoever takes the third counter wins.
	nim.Game: jsontext.Value(`{"heap": 3}`),
	// Both pieces live through the two turns of this duel, whatever the dice.
	arena.Game: jsontext.Value(`{"max_turns": 2, "pieces": [
		{"id": 0, "seat": 0, "x": 0, "y": 0, "unit": "archer"},
		{"id": 1, "seat": 1, "x": 9, "y": 9, "unit": "hero"}]}`),
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newKey() *action.PrivateKey { return must(action.GenerateKey(rand.Reader)) }

func cupTerms() competition.Terms {
	return competition.Terms{
		ID:      "cup",
		Game:    "nim",
		Referee: new(referee.Public()),
		Roster:  []competition.Entrant{{Name: "red", Key: red.Public()}, {Name: "blue", Key: blue.Public()}},
		Setups:  []jsontext.Value{setups[nim.Game]},
	}
}

func newCup() competition.Competition {
	cup := must(competition.New(games, cupTerms()))
	cup.Context = "cup/1"
	return cup
}

// seat starts a match of red against blue. One of nim is eligible for the cup.
func seat(g *rules.Game) *game.Hotseat {
	seating := game.Seating{
		Game:    g,
		Options: setups[g],
		Context: "cup/1",
		Players: []action.Signer{red, blue},
		Referee: referee,
	}
	return must(game.NewHotseat(context.Background(), seating, rand.Reader))
}

// play returns a continuation of a match. Each word is a seat and then a kind, as in
// "0take", and a final dot ends the turn.
func play(from *game.Hotseat, words string) *game.Hotseat {
	h := *from
	h.Match.Actions = slices.Clone(h.Match.Actions)
	for word := range strings.FieldsSeq(words) {
		a := action.Action{Seat: int(word[0] - '0')}
		a.Kind, a.EndTurn = strings.CutSuffix(word[1:], ".")
		if a.Kind == "ranged" || a.Kind == "melee" {
			a.Params = map[string]int{"piece": a.Seat, "target": 1 - a.Seat}
		}
		must(h.Play(context.Background(), a))
	}
	return &h
}

func branchOf(h *game.Hotseat) competition.Branch {
	return must(competition.Replay(&h.Match, games, nil))
}

// expectCode fails unless err is a refusal with a code, or for "" is nil.
func expectCode(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil && want == "" {
		return
	}
	if refusal, ok := errors.AsType[*competition.Refusal](err); !ok || refusal.Code != want {
		t.Errorf("got %#v, want the code %q", err, want)
	}
}
