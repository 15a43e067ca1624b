package twentyone_test

import (
	"slices"
	"testing"

	"github.com/turnfold/turnfold/examples/twentyone"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestCircuitAgreesOnRandomPlay(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it solves the pack circuit")
	}
	kit := rulestest.New(t, twentyone.Game)
	kit.CheckPacks(kit.Random(1, 0))
}

func take(seat, pips int) rules.Action {
	return rules.Action{Seat: seat, Kind: "take", Params: map[string]int{"pips": pips}}
}

func TestTheRollComesBeforeTheChoice(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, twentyone.Game)
	match, err := kit.Script(`{"game": "twentyone", "players": ["a", "b", "c"], "actions": []}`)
	if err != nil {
		t.Fatal(err)
	}
	expect := func(what string, a rules.Action, want rules.Code) {
		t.Helper()
		if err := kit.Try(match, a); rulestest.Code(err) != want {
			t.Errorf("%s: got %v, want %s", what, err, want)
		}
	}
	expect("taking before the roll", take(0, 0), rules.WrongPhase)

	roll, err := match.Play(t.Context(), rules.Action{Kind: "roll"})
	if err != nil {
		t.Fatal(err)
	}
	expect("rolling again", rules.Action{Kind: "roll"}, rules.WrongPhase)
	for pips := range 8 {
		want := twentyone.NotRolled
		if slices.Contains(roll.Event.Dice, pips) {
			want = "ok"
		}
		expect("taking", take(0, pips), want)
	}

	if err := kit.Play(match, rules.Action{Kind: "resign"}); err != nil {
		t.Fatal(err)
	}
	expect("taking the die of a player who left", take(1, roll.Event.Dice[0]), rules.WrongPhase)
	expect("playing on without them", rules.Action{Seat: 1, Kind: "roll"}, "ok")
}

func TestASeatPastTheGoalIsOutAndRanksLower(t *testing.T) {
	t.Parallel()
	eliminations := 0
	for seed := range int64(5) {
		match, err := game.Simulation{Game: twentyone.Game, Seed: seed}.Play(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		outcome := match.Position.Outcome()
		for seat, total := range outcome.Scores {
			isOut := match.Position.IsOut(seat)
			if isOut != (total > 21) || (isOut && outcome.Places[seat] == 1) {
				t.Errorf("with seed %d, seat %d is out: %v, in %+v", seed, seat, isOut, outcome)
			}
			if isOut {
				eliminations++
			}
		}
	}
	if eliminations == 0 {
		t.Error("no seat went out")
	}
}
