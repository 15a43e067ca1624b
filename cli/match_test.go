package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arkanoid"
)

type noBoard struct {
	Unused rules.Bool
}

// In an auction, three seats bid at once, for one round. Before that, each may only pass the turn on.
var auction = rules.Define(rules.Definition[struct{}, noBoard, struct{}]{
	Outline: rules.Outline{
		Name: "auction", Version: 1, Seats: 3, Eliminates: true,
		Params: []rules.Param{{Name: "amount", Bits: 2}},
		Kinds: []rules.Kind{
			{Name: "nod", EndsTurn: rules.Optional},
			{Name: "open"},
			{Name: "bid", Params: []string{"amount"}, Sealed: true},
		},
	},
	Setup: func(*struct{}, *rules.Start[noBoard]) error { return nil },
	Step: func(s rules.Step, _ *noBoard) {
		s.When(s.Is("nod")).Require(s.EndsTurn(), "too_slow", "a nod ends the turn")
		s.When(s.Is("open")).AwaitAll()
		s.When(s.Is("bid")).SetScore(s.Seat(), s.Param("amount"))
		s.When(s.IsLastReveal()).EndBecause("the bids are in")
	},
	View:     func(*noBoard) struct{} { return struct{}{} },
	Describe: func(*noBoard) string { return "" },
	Narrate:  func(e rules.Event, _, _ *noBoard) string { return "does " + e.Kind },
})

// commandsOf returns a function that runs a command of a program for one game, in an empty folder
// and home. It checks the status and the texts, and returns all that was printed.
func commandsOf(t *testing.T, g *rules.Game) func(status int, line string, texts ...string) string {
	t.Chdir(t.TempDir())
	return func(status int, line string, texts ...string) string {
		t.Helper()
		printed, err := os.Create("printed")
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = printed.Close() }()
		p := &program{name: "mine", games: game.Games{g}, stdout: printed, stderr: printed}
		got := p.run(t.Context(), append(strings.Fields(line), "--home", "home"))
		output, err := os.ReadFile("printed")
		if err != nil || got != status {
			t.Fatalf("%s: got status %d and error %v:\n%s", line, got, err, output)
		}
		for _, text := range texts {
			if !strings.Contains(strings.Join(strings.Fields(string(output)), " "), text) {
				t.Fatalf("%s: want %q, got:\n%s", line, text, output)
			}
		}
		return string(output)
	}
}

func TestThreeSeatsMoveAtOnceByFile(t *testing.T) {
	run := commandsOf(t, auction)
	run(0, "match new --as ada -o m.json")
	run(0, "match join m.json --as bob", "Waiting for seat 2 to join")
	run(0, "match join m.json --as cy")
	run(0, "match act m.json --as bob")
	run(0, "match show m.json --as ada", "nod end_turn")
	run(0, "match act m.json --as ada nod end_turn")
	run(statusRefused, "match act m.json --as cy resign", "only at its move")
	run(0, "match act m.json --as bob resign", "You are out")
	run(0, "match act m.json --as cy open --json", `"choosing": [ 0, 2 ]`, `"out": [ 1 ]`)

	if early := run(0, "match act m.json --as cy bid amount=3 --json"); strings.Contains(early, `"chosen"`) {
		t.Errorf("only show may print a move that is still secret:\n%s", early)
	}
	run(0, "match show m.json --as cy", "unseen by the others: bid amount=3")
	run(0, "match act m.json --as ada bid amount=1", "Your move is sealed")
	run(0, "match act m.json --as cy", "Waiting for ada to reveal")
	run(0, "match act m.json --as ada")
	run(0, "match act m.json --as cy", "cy is 1st, ada 2nd and bob 3rd, because the bids are in")
	run(0, "match show m.json --json", `"scores": [ 1, 0, 3 ]`, `"places": [ 2, 3, 1 ]`, `"reason": "the bids are in"`)
	run(statusUsage, "match show m.json --wait", "for a live match")
}

func TestASoloMatchByFile(t *testing.T) {
	run := commandsOf(t, arkanoid.Game)
	run(statusUsage, "match new --as ada -o m.json", "needs --referee")
	run(0, "player new umpire")
	run(statusUsage, "match new --as umpire --referee umpire -o m.json", "cannot also play")
	run(0, "match new --as ada --referee umpire -o m.json", "Waiting for the referee to join")
	run(0, "match join m.json --as umpire")
	run(0, "match act m.json --as ada start", "Waiting for the referee to countersign")
	run(0, "match act m.json --as umpire")
	run(0, "match act m.json --as ada play ticks=-3")
	run(0, "match act m.json --as ada play ticks=1,-2,3")
	run(0, "match act m.json --as ada resign", "ada scores")
	run(0, "replay m.json")
}

func TestListsAsPeopleTypeThem(t *testing.T) {
	lists := map[string]string{
		"ticks=1,-2,3":      "[1,-2,3]",
		"TICKS=[1,-2,3]":    "[1,-2,3]",
		"ticks=1, 2, 3":     "[1,2,3]",
		"ticks=[ 1 , 2 ]":   "[1,2]",
		"ticks=7":           "[7]",
		"ticks=":            "[]",
		"ticks=[]":          "[]",
		"ticks=[left,stay]": `["left","stay"]`,
		"ticks=1, other=2":  `[1,""]`,
	}
	for words, want := range lists {
		typed, err := parseAction(strings.Fields("play " + words))
		if err != nil {
			t.Fatal(err)
		}
		completeLists(arkanoid.Game, typed)
		if got := string(typed.Fields["ticks"]); got != want {
			t.Errorf("%q gave %s, want %s", words, got, want)
		}
	}
}

func FuzzParseAction(f *testing.F) {
	f.Add("play ticks=[1, -2] end_turn")
	f.Fuzz(func(t *testing.T, line string) {
		typed, err := parseAction(strings.Fields("play " + line))
		if err != nil {
			return
		}
		completeLists(arkanoid.Game, typed)
		for name, value := range typed.Fields {
			if !value.IsValid() {
				t.Errorf("the field %q is not JSON: %s", name, value)
			}
		}
	})
}

func TestAKeyMovesBetweenHomesInOneFile(t *testing.T) {
	run := commandsOf(t, auction)
	key, _, _ := strings.Cut(run(0, "player new ada"), " ")
	run(0, "player export ada -o key.json")
	run(0, "player import key.json", key)
	run(0, "player import key.json --as eve", key+" eve")
	run(0, "player new bob")
	run(statusUsage, "player import key.json --as bob", "choose another with --as")
	run(statusUsage, "player export bob -o key.json", "key.json exists")
}
