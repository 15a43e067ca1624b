package arena_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pieces(p *game.Position) []arena.PieceView {
	var view arena.View
	if err := json.Unmarshal(must(p.View()), &view); err != nil {
		panic(err)
	}
	return view.Pieces
}

func TestCircuitAgreesOnRandomPlay(t *testing.T) {
	if testing.Short() {
		t.Skip("it solves the pack circuit, and alters every input")
	}
	t.Parallel()
	rulestest.Check(t, arena.Game, 1)
}

// Each case is one action, with our verdict and that of Mina Arena's own contracts.
type vector struct {
	Case   string           `json:"case"`
	Pieces []arena.Piece    `json:"pieces"`
	Action rules.Action     `json:"action"`
	Dice   []int            `json:"dice"`
	After  *arena.PieceView `json:"after"`
	Expect rules.Code       `json:"expect"`
}

func TestCases(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, arena.Game)
	count := 0
	for line := range bytes.Lines(must(os.ReadFile("testdata/cases.jsonl"))) {
		var v vector
		if err := json.Unmarshal(line, &v); err != nil {
			t.Fatal(err)
		}
		count++
		if testing.Short() && count%30 != 0 {
			continue
		}
		h := matchBefore(t, v)
		want := pieces(h.Position)
		if got := rulestest.Code(kit.Play(h, v.Action)); got != v.Expect {
			t.Errorf("case %d, %s: got %s, want %s", count, v.Case, got, v.Expect)
		}
		if v.Expect == "ok" {
			i := slices.IndexFunc(want, func(p arena.PieceView) bool { return p.ID == v.After.ID })
			p := &want[i]
			p.X = v.After.X
			p.Y = v.After.Y
			p.Health = v.After.Health
		}
		if got := pieces(h.Position); !slices.Equal(got, want) {
			t.Errorf("case %d, %s: got %v, want %v", count, v.Case, got, want)
		}
	}
	if count != 300 {
		t.Errorf("read %d cases", count)
	}
}

// matchBefore returns a match in which the case's action is next, and will roll its dice.
// Nobody can choose dice, so it tries seeds until they fall right.
func matchBefore(t *testing.T, v vector) *game.Hotseat {
	random := rand.NewChaCha8([32]byte{})
	seating := game.Seating{Game: arena.Game, Options: must(json.Marshal(arena.Options{Pieces: v.Pieces}))}
	seating.Players = []action.Signer{must(action.GenerateKey(random)), must(action.GenerateKey(random))}
	// A hotseat reads the nonce and then each seed.
	nonceAndSeeds := make([]byte, len(game.Nonce{})+2*len(action.Seed{}))
	seeds := nonceAndSeeds[len(game.Nonce{}):]
	setup := must(game.NewSetup(arena.Game, seating.Options, bytes.NewReader(nonceAndSeeds)))
	for v.Expect == "ok" && v.Dice != nil {
		must(random.Read(seeds))
		if slices.Equal(firstRoll(setup, seating.Players, seeds, v.Action.Seat), v.Dice) {
			break
		}
	}
	h := must(game.NewHotseat(t.Context(), seating, bytes.NewReader(nonceAndSeeds)))
	if v.Action.Seat == 1 {
		must(h.Play(t.Context(), rules.Action{Kind: "pass"}))
	}
	return h
}

// firstRoll returns the dice of a seat's attack, if it is that seat's first action.
func firstRoll(setup game.Setup, signers []action.Signer, seeds []byte, actor int) (dice []int) {
	var reveals [2]gadget.Reveal
	for seat, signer := range signers {
		party := game.Party{Signer: signer, Seed: action.Seed(seeds[len(action.Seed{})*seat:])}
		setup = setup.Join(arena.Game, party)
		reveals[seat].Secret = party.Seed.DiceSecret(0).Value()
	}
	match := must(setup.Begin(game.Games{arena.Game})).Match()
	arith.Run(func(s arith.Scope) {
		nonce := arith.Const(actor + 1)
		roll := gadget.Roll(match.Value(), nonce, reveals[actor], reveals[1-actor])
		for _, die := range gadget.Dice(s, roll, arena.Game.Dice) {
			dice = append(dice, die.Known())
		}
	})
	return dice
}

func TestScripts(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, arena.Game)
	h, err := kit.Script(string(must(os.ReadFile("../../examples/skirmish.json"))))
	if err != nil || !h.Position.Outcome().Finished || h.Position.Turns() != 6 {
		t.Fatalf("the skirmish does not play to its end: %v", err)
	}
	paths := must(filepath.Glob("testdata/illegal/*.json"))
	for _, path := range paths {
		text := must(os.ReadFile(path))
		h, err := kit.Script(string(text))
		code := strings.TrimSuffix(filepath.Base(path), ".json")
		actions := len(must(game.ReadScript(bytes.NewReader(text))).Actions)
		if rulestest.Code(err) != rules.Code(code) || h.Position.Actions() != actions-1 {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if len(paths) != 12 {
		t.Errorf("found %d scripts", len(paths))
	}
}

// With these stats a shot always does 2 damage, and a blow never hits, whatever the dice.
const sure = `"stats": {"health": 3, "movement": 5, "save": 7,
	"range": 2047, "ranged_hit": 0, "ranged_wound": 1, "ranged_damage": 2,
	"melee_hit": 7, "melee_wound": 0, "melee_damage": 255}`

// duel returns a script for pieces 0 and 31. Any options end with a comma.
func duel(options string, actions ...string) string {
	const script = `{"game": "arena", "players": ["a", "b"], "setup": {%s "pieces": [
		{"id": 0, "seat": 0, "x": 0, "y": 0, %s},
		{"id": 31, "seat": 1, "x": 0, "y": 50, %s}]}, "actions": [%s]}`
	return fmt.Sprintf(script, options, sure, sure, strings.Join(actions, ","))
}

const (
	shot0 = `{"seat": 0, "kind": "ranged", "piece": 0, "target": 31, "end_turn": true}`
	shot1 = `{"seat": 1, "kind": "ranged", "piece": 31, "target": 0, "end_turn": true}`
	pass0 = `{"seat": 0, "kind": "pass"}`
	pass1 = `{"seat": 1, "kind": "pass"}`
)

func TestEndings(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, script, want string }{
		{
			name:   "the last piece dies",
			script: duel("", shot0, shot1, shot0),
			want:   `{"finished":true,"winner":0,"ended_by":"play","scores":[1,0],"places":[1,2]}`,
		},
		{
			name:   "more health at the limit",
			script: duel(`"max_turns": 2,`, pass0, shot1),
			want:   `{"finished":true,"winner":1,"ended_by":"play","scores":[1,3],"places":[2,1]}`,
		},
		{
			name:   "equal health at the limit",
			script: duel(`"max_turns": 2,`, shot0, shot1),
			want:   `{"finished":true,"winner":null,"ended_by":"play","scores":[1,1],"places":[1,1]}`,
		},
		{
			name:   "a threshold of 7 never hits",
			script: duel("", `{"seat": 0, "kind": "melee", "piece": 0, "target": 31}`),
			want:   `{"finished":false,"winner":null,"ended_by":null,"scores":[3,3]}`,
		},
		{
			name:   "the leader resigns out of turn",
			script: duel("", shot0, `{"seat": 0, "kind": "resign"}`),
			want:   `{"finished":true,"winner":1,"ended_by":"resign","scores":[3,1],"places":[2,1]}`,
		},
	} {
		h, err := rulestest.New(t, arena.Game).Script(c.script)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		if got := string(must(json.Marshal(h.Position.Outcome()))); got != c.want {
			t.Errorf("%s: got %s", c.name, got)
		}
	}
}

func TestEdgesOfTheRules(t *testing.T) {
	t.Parallel()
	move := func(piece, x, y int) string {
		return fmt.Sprintf(`{"seat": 0, "kind": "move", "piece": %d, "x": %d, "y": %d}`, piece, x, y)
	}
	for actions, want := range map[string]rules.Code{
		move(0, 0, 0):     "ok",
		move(0, 5, 3):     "ok", // √34 rounds down to 5
		move(0, 6, 0):     arena.OutOfRange,
		move(0, 65535, 0): arena.OutOfBounds,
		move(0, 65536, 0): rules.BadAction,
		move(0, 0, -1):    rules.BadAction,
		move(5, 0, 0):     arena.NoSuchPiece,
		move(32, 0, 0):    arena.NoSuchPiece, // and not piece 0
		move(255, 0, 0):   arena.NoSuchPiece,
		move(256, 0, 0):   rules.BadAction,
		move(0, 1, 0) + "," + shot0 + "," + pass1 + "," + move(0, 0, 0): "ok",
		`{"seat": 0, "kind": "ranged", "piece": 0, "target": 63}`:       arena.NoSuchPiece, // and not piece 31
		`{"seat": 0, "kind": "ranged", "piece": 0, "target": 0}`:        arena.FriendlyTarget,
		`{"seat": 2, "kind": "pass"}`:                                   rules.BadAction,
		`{"seat": 0, "kind": "resign", "end_turn": true}`:               rules.BadAction,
		`{"seat": 0, "kind": "fly"}`:                                    rules.BadAction,
		`{"seat": 1, "kind": "timeout"}`:                                rules.BadSignature,
	} {
		if _, err := rulestest.New(t, arena.Game).Script(duel("", actions)); rulestest.Code(err) != want {
			t.Errorf("%s: got %v, want %s", actions, err, want)
		}
	}
}

func TestBadSetups(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ old, replacement, want string }{
		{`"pieces"`, `"width": 0, "pieces"`, "width is 0"},
		{`"pieces"`, `"length": 1025, "pieces"`, "length is 1025"},
		{`"pieces"`, `"length": 50, "pieces"`, "piece 31: y is 50"},
		{`"pieces"`, `"max_turns": 65536, "pieces"`, "max_turns is 65536"},
		{`"id": 31`, `"id": 32`, "id is 32"},
		{`"id": 31`, `"id": 0`, "the same id"},
		{`"y": 50`, `"y": 0`, "the same cell"},
		{`"seat": 1`, `"seat": 0`, "seat 1 has no living piece"},
		{`"seat": 1`, `"seat": 2`, "seat is 2"},
		{`"seat": 1`, `"seat": 1, "health": 0`, "seat 1 has no living piece"},
		{`"seat": 1`, `"seat": 1, "health": 4`, "health is 4"},
		{`"seat": 1`, `"seat": 1, "unit": "hero"`, "not both"},
		{sure, `"unit": "dragon"`, `no unit "dragon"`},
		{`"save": 7`, `"save": 8`, "save is 8"},
		{`"range": 2047`, `"range": 2048`, "range is 2048"},
		{`["a", "b"]`, `["a", "a"]`, "used twice"},
		{`["a", "b"]`, `["a"]`, "takes 2 players"},
	} {
		_, err := rulestest.New(t, arena.Game).Script(strings.Replace(duel(""), c.old, c.replacement, 1))
		if rulestest.Code(err) != rules.BadSetup || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.replacement, err, c.want)
		}
	}
}

func TestBotsPlayExactlyTheLengthAsked(t *testing.T) {
	t.Parallel()
	for seed, actions := range []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 15, 22, 23, 24, 57, 400} {
		if testing.Short() && actions > 100 {
			continue
		}
		h, err := game.Simulation{Game: arena.Game, Seed: int64(seed), Actions: actions}.Play(t.Context(), nil)
		if err != nil || h.Position.Actions() != actions {
			t.Errorf("%d actions: %v", actions, err)
		}
	}
}

func BenchmarkReplay(b *testing.B) {
	match := must(game.Simulation{Game: arena.Game, Seed: 9, Actions: 500}.Play(b.Context(), nil)).Match
	for b.Loop() {
		must(match.Replay(game.Games{arena.Game}, nil, nil))
	}
	b.ReportMetric(float64(len(match.Actions)*b.N)/b.Elapsed().Seconds(), "actions/s")
}
