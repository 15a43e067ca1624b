package rules_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

type walker struct {
	Place rules.Int `bits:"5,signed"`
	Steps rules.Int `bits:"8"`
}

// In walk, a turn goes on until the walker stands on a multiple of three.
var walk = rules.Define(bare(rules.Outline{
	Seats: 2,
	Params: []rules.Param{
		{Name: "path", Bits: 3, Signed: true, Length: 4, MayBeShorter: true},
		{Name: "pair", Bits: 2, Length: 2, Words: []string{"no", "one", "two"}},
		{Name: "salt", Bits: 2, Signed: true},
	},
	Kinds: []rules.Kind{{Name: "walk", Params: []string{"path"}}, {Name: "hop", Params: []string{"pair", "salt"}}},
}, func(s rules.Step, b *walker) {
	s.Each("path", func(s rules.Step, step rules.Int) {
		rules.Set(s, &b.Place, b.Place.Add(step))
		rules.Set(s, &b.Steps, b.Steps.Add(rules.Const(1)))
	})
	pair := s.List("pair")
	rules.Set(s, &b.Place, b.Place.Add(pair[0].Sub(pair[1])).Add(s.Param("salt")))
	stops := s.When(b.Place.Mod(rules.Const(3)).Is(0))
	stops.EndTurn()
	stops.EndTurn() // which must not end a second turn
	s.When(s.Turns().Is(5)).EndBecause("five turns are up")
}))

func TestListsAndSignedNumbers(t *testing.T) {
	t.Parallel()
	h := mustPlayBare(t, walk,
		`0 walk "path": [-4, -3]`, `0 hop "pair": ["no", "TWO"], "salt": -1`,
		`0 walk "path": []`, `0 walk "PATH": [3, 0, 1.0]`)
	p := h.Position
	if view := viewOf(t, p); view != `{"Place":-6,"Steps":5}` || p.Turns() != 1 || p.Awaited() != 1 {
		t.Errorf("the board is %s after %d turns, and seat %d is awaited", view, p.Turns(), p.Awaited())
	}

	file, err := h.Match.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	read, err := game.ReadMatch(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	if last, err := read.Replay(game.Games{walk}, nil, nil); err != nil || last.Digest() != p.Digest() {
		t.Errorf("the match file does not replay to the same state (%v)", err)
	}
	if spelled := game.Spell(walk, read.Actions[1].Action); string(spelled.Fields["pair"]) != `["no","two"]` {
		t.Errorf("the pair is spelled %s", spelled.Fields["pair"])
	}

	expectRefusals(t, walk, map[string][]string{
		"path[1] must be from -4 to 3":          {`0 walk "path": [0, 4]`},
		"path[0] must be from -4 to 3":          {`0 walk "path": [-5]`},
		"Place must be from -16 to 15":          {`0 walk "path": [-4, -4, -4, -4]`, `0 walk "path": [-1]`},
		"path must have at most 4 numbers":      {`0 walk "path": [0, 0, 0, 0, 0]`},
		"pair must have 2 numbers, not 1":       {`0 hop "pair": ["no"], "salt": 0`},
		"each item of pair must be one of":      {`0 hop "pair": ["no", 1], "salt": 0`},
		"path must be a list":                   {`0 walk "path": 1`},
		"each item of path must be a whole num": {`0 walk "path": [1.5]`},
	})
}

func TestRulesEndTurns(t *testing.T) {
	t.Parallel()
	rulestest.Check(t, walk)
	const stay = ` walk "path": []`
	p := mustPlayBare(t, walk, "0"+stay, "1"+stay, "0"+stay, "1"+stay, "0"+stay).Position
	if !p.Outcome().Finished || p.Reason() != "five turns are up" {
		t.Errorf("the outcome is %+v, because %q", p.Outcome(), p.Reason())
	}
	expectRefusals(t, walk, map[string][]string{"another seat's move": {"0" + stay, "0" + stay}})
}

func TestChoicesTryEndingTheTurn(t *testing.T) {
	t.Parallel()
	g := rules.Define(bare(rules.Outline{
		Seats: 2, Kinds: []rules.Kind{{Name: "go", EndsTurn: rules.Optional}},
	}, func(s rules.Step, _ *card) { s.Require(s.EndsTurn(), "too_long", "a turn is one action") }))
	h := mustPlayBare(t, g)
	if choices := h.Position.Choices(0, h.Players[0]); len(choices) != 1 || !choices[0].EndTurn {
		t.Errorf("the choices are %+v", choices)
	}
}

func TestAListInAFileIsBounded(t *testing.T) {
	t.Parallel()
	file, err := mustPlayBare(t, walk, `0 walk "path": [-3]`).Match.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	for reason, item := range map[string]string{
		"over the limit of 1024": strings.Repeat("0,", 1024) + "0",
		"null is not a value":    "null",
		"expected a whole":       `"1"`,
	} {
		spoiled := strings.Replace(string(file), "-3", item, 1)
		if _, err := game.ReadMatch(strings.NewReader(spoiled)); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
	}
}

func TestBitsOfANegativeNumber(t *testing.T) {
	t.Parallel()
	g := rules.Define(bare(rules.Outline{
		Seats:  1,
		Params: []rules.Param{{Name: "n", Bits: 4, Signed: true}},
		Kinds:  []rules.Kind{{Name: "give", Params: []string{"n"}}},
	}, func(s rules.Step, b *walker) {
		rules.Set(s, &b.Steps, rules.FromBits(s.Param("n").Bits(8)...))
	}))
	if view := viewOf(t, mustPlayBare(t, g, `0 give "n": -3`).Position); view != `{"Place":0,"Steps":253}` {
		t.Errorf("the board is %s", view)
	}
}
