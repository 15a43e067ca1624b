package battleships_test

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"

	"example.com/battleships"
)

func TestCircuitAgreesOnRandomPlay(t *testing.T) {
	t.Parallel()
	rulestest.Check(t, battleships.Game)
}

// moored is a fleet in the top left corner, with each ship along a row of its own.
var moored = battleships.Fleet{Ships: []battleships.Ship{{Row: 0}, {Row: 1}, {Row: 2}, {Row: 3}}}

// moved returns the moored fleet with one ship elsewhere.
func moved(i int, to battleships.Ship) battleships.Fleet {
	ships := slices.Clone(moored.Ships)
	ships[i] = to
	return battleships.Fleet{Ships: ships}
}

func hide(seat int, f battleships.Fleet) rules.Action {
	return rules.Action{Seat: seat, Kind: "hide", Secret: rules.Hide(f)}
}

func fire(seat, row, column int) rules.Action {
	return rules.Action{Seat: seat, Kind: "fire", Params: map[string]int{"row": row, "column": column}}
}

func answer(seat int) rules.Action { return rules.Action{Seat: seat, Kind: "answer"} }

// play returns a new match after these actions, which must be legal.
func play(t *testing.T, actions ...rules.Action) (*rulestest.Kit, *game.Hotseat) {
	t.Helper()
	kit := rulestest.New(t, battleships.Game)
	match, err := kit.Script(`{"game": "battleships", "players": ["red", "blue"], "actions": []}`)
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range actions {
		if err := kit.Play(match, a); err != nil {
			t.Fatal(err)
		}
	}
	return kit, match
}

func TestFleets(t *testing.T) {
	t.Parallel()
	type ship = battleships.Ship
	kit, match := play(t)
	for name, c := range map[string]struct {
		fleet battleships.Fleet
		want  rules.Code
	}{
		"side by side":      {moored, "ok"},
		"end to end":        {moved(3, ship{Row: 0, Column: 5}), "ok"},
		"at the right edge": {moved(0, ship{Row: 9, Column: 5}), "ok"},
		"at the bottom":     {moved(0, ship{Row: 5, Column: 9, Down: true}), "ok"},
		"sharing an end":    {moved(3, ship{Row: 0, Column: 4}), battleships.Overlap},
		"one upon another":  {moved(3, ship{Row: 2}), battleships.Overlap},
		"crossing":          {moved(2, ship{Row: 0, Column: 3, Down: true}), battleships.Overlap},
		"past the right":    {moved(0, ship{Row: 8, Column: 6}), battleships.OffBoard},
		"past the bottom":   {moved(3, ship{Row: 9, Down: true}), battleships.OffBoard},
		"wholly below":      {moved(3, ship{Row: 10}), battleships.OffBoard},
		"past the left":     {moved(3, ship{Row: 7, Column: -1}), rules.BadAction},
		"a ship short":      {battleships.Fleet{Ships: moored.Ships[:3]}, rules.BadAction},
	} {
		if err := kit.Try(match, hide(0, c.fleet)); rulestest.Code(err) != c.want {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestShotsAndTheirOrder(t *testing.T) {
	t.Parallel()
	// Seat 0 hits, and seat 1 misses.
	opening := []rules.Action{
		hide(0, moored), hide(1, moored),
		fire(0, 0, 0), answer(1),
		fire(1, 9, 9), answer(0),
		fire(0, 5, 5), answer(1),
	}
	for name, c := range map[string]struct {
		after int
		next  rules.Action
		want  rules.Code
	}{
		"firing with no fleet":     {0, fire(0, 0, 0), rules.WrongPhase},
		"hiding twice":             {1, hide(0, moored), rules.WrongTurn},
		"hiding again":             {2, hide(0, moored), rules.WrongPhase},
		"hiding under fire":        {3, hide(1, moored), rules.WrongPhase},
		"answering no shot":        {2, answer(0), rules.WrongPhase},
		"firing twice":             {3, fire(0, 1, 1), rules.WrongTurn},
		"firing before answering":  {3, fire(1, 1, 1), rules.WrongPhase},
		"answering twice":          {4, answer(1), rules.WrongPhase},
		"firing past the right":    {2, fire(0, 0, 10), battleships.OffBoard},
		"firing past the bottom":   {2, fire(0, 10, 0), battleships.OffBoard},
		"repeating a hit":          {6, fire(0, 0, 0), battleships.AlreadyShot},
		"repeating a miss":         {8, fire(1, 9, 9), battleships.AlreadyShot},
		"copying the other's shot": {6, fire(0, 9, 9), "ok"},
	} {
		kit, match := play(t, opening[:c.after]...)
		if err := kit.Try(match, c.next); rulestest.Code(err) != c.want {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

// Each cheat signs the answer that another fleet would give. It can then prove with
// the fleet that it hid, which is a lie, or with the other, which moves a ship.
func TestAnswersFollowFromTheHiddenFleet(t *testing.T) {
	t.Parallel()
	elsewhere := moved(3, battleships.Ship{Row: 7})
	for row, falsehood := range map[int]int{3: 0, 7: 1} {
		kit, match := play(t, hide(0, moored), hide(1, moored), fire(0, row, 0))
		honest := match.Players[1]
		cheat := match.Players[1]
		cheat.Secret = rules.Hide(elsewhere)
		signed, err := match.Position.Sign(answer(1), cheat)
		if err != nil || signed.Params["hit"] != falsehood {
			t.Fatalf("row %d: the cheat signed %v (%v)", row, signed.Params, err)
		}
		if err := kit.Judge(match.Position, signed, honest); rulestest.Code(err) != rules.WrongSecret {
			t.Errorf("row %d, a false answer: got %v", row, err)
		}
		if err := kit.Judge(match.Position, signed, cheat); rulestest.Code(err) != rules.WrongSecret {
			t.Errorf("row %d, a moved ship: got %v", row, err)
		}
	}
}

func TestSampleIsWonOnTheFourteenthHit(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile("sample.json")
	if err != nil {
		t.Fatal(err)
	}
	match, err := rulestest.New(t, battleships.Game).Script(string(script))
	if err != nil {
		t.Fatal(err)
	}
	if winner := match.Position.Outcome().Winner; winner == nil || *winner != 0 {
		t.Errorf("the outcome is %+v", match.Position.Outcome())
	}
	var v battleships.View
	text, err := match.Position.View()
	if err != nil || json.Unmarshal(text, &v) != nil || v.Hits != [2]int{14, 6} {
		t.Errorf("the view is %s (%v)", text, err)
	}
	if drawn := match.Position.Describe(); !strings.Contains(tutorial(t), drawn) {
		t.Errorf("the tutorial does not show the last board:\n%s", drawn)
	}
}

func TestOnlyItsOwnerSeesAFleet(t *testing.T) {
	t.Parallel()
	_, match := play(t, hide(0, moored), hide(1, moored), fire(0, 0, 1), answer(1))
	own, err := match.Position.DescribeSecret(1, match.Players[1])
	if err != nil || !strings.Contains(own, "0 # X # # # . . . . .") {
		t.Errorf("its owner sees (%v):\n%s", err, own)
	}
	if public := match.Position.Describe(); !strings.Contains(public, "0 . X . . . . . . . .") {
		t.Errorf("others see:\n%s", public)
	}
}

func TestOneOpenCellIsSuggested(t *testing.T) {
	t.Parallel()
	_, match := play(t, hide(0, moored), hide(1, moored), fire(0, 0, 0), answer(1), fire(1, 9, 9), answer(0))
	choices := match.Position.Choices(0, match.Players[0])
	if len(choices) != 1 || !reflect.DeepEqual(choices[0].Action, fire(0, 0, 1)) {
		t.Errorf("got %v", choices)
	}
}
