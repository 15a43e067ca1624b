package checkers_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/checkers"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func skipIfShort(t *testing.T, reason string) {
	t.Helper()
	if testing.Short() {
		t.Skip(reason)
	}
}

func TestCircuitAgreesOnRandomPlay(t *testing.T) {
	t.Parallel()
	skipIfShort(t, "it compiles the pack")
	kit := rulestest.New(t, checkers.Game)
	kit.CheckPacks(kit.Random(1, 30))
}

func TestConstraintsAreWithinBudget(t *testing.T) {
	t.Parallel()
	skipIfShort(t, "it compiles the pack")
	kit := rulestest.New(t, checkers.Game)
	total := func(c rulestest.Circuit) int {
		constraints := 1 // for the last, which is in no section
		for _, section := range c.Sections() {
			constraints += section.Constraints
		}
		return constraints
	}
	action := total(kit.Action())
	pack := total(kit.Pack())
	t.Logf("an action has %d constraints, and a pack %d, or %d for each", action, pack, pack/checkers.Game.PackSize)
	if action > 12_000 || pack > 4_000*checkers.Game.PackSize || pack >= 1<<18 {
		t.Errorf("an action has %d constraints, and a pack %d", action, pack)
	}
}

// boardOf writes a board from pieces such as "b9 W14". It gives the usual one for none.
func boardOf(pieces string) string {
	if pieces == "" {
		return ""
	}
	squares := []byte(strings.Repeat(".", 32))
	for piece := range strings.FieldsSeq(pieces) {
		var square int
		_, _ = fmt.Sscan(piece[1:], &square) // a slip of the pen panics below
		squares[square-1] = piece[0]
	}
	return string(squares)
}

func scriptOf(board string) string {
	return fmt.Sprintf(`{"game": "checkers", "players": ["a", "b"], "setup": {"board": %q}, "actions": []}`, board)
}

func begin(t *testing.T, pieces string) (*rulestest.Kit, *game.Hotseat) {
	t.Helper()
	kit := rulestest.New(t, checkers.Game)
	match, err := kit.Script(scriptOf(boardOf(pieces)))
	if err != nil {
		t.Fatal(err)
	}
	return kit, match
}

func move(seat, from, to int) rules.Action {
	return rules.Action{Seat: seat, Kind: "move", Params: map[string]int{"from": from, "to": to}}
}

// play has the awaited seat make moves such as "9-14 22-18", each judged by the circuit too.
// It returns the verdict on the last.
func play(t *testing.T, pieces, moves string) (*game.Hotseat, error) {
	t.Helper()
	kit, match := begin(t, pieces)
	var verdict error
	for text := range strings.FieldsSeq(moves) {
		var from, to int
		_, err := fmt.Sscanf(text, "%d-%d", &from, &to)
		if err := cmp.Or(verdict, err); err != nil {
			t.Fatalf("%s, before %s: %v", moves, text, err)
		}
		verdict = kit.Play(match, move(match.Position.Awaited(), from, to))
	}
	return match, verdict
}

func viewOf(t *testing.T, p *game.Position) checkers.View {
	t.Helper()
	var v checkers.View
	text, err := p.View()
	if err := cmp.Or(err, json.Unmarshal(text, &v)); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestRules(t *testing.T) {
	t.Parallel()
	const twoJumps = "b1 b4 b12 w6 w15 w16 w32" // 1-10-19 and 12-19 are open
	for name, c := range map[string]struct {
		pieces, moves string
		want          rules.Code
	}{
		"a step":                      {"", "9-14", "ok"},
		"the other's piece":           {"", "21-17", checkers.NotYourPiece},
		"an empty square":             {"", "13-17", checkers.NotYourPiece},
		"from square 0":               {"", "0-13", checkers.NotYourPiece},
		"from square 33":              {"", "33-13", checkers.NotYourPiece},
		"on to a piece":               {"", "5-9", checkers.Occupied},
		"staying put":                 {"", "9-9", checkers.Occupied},
		"to square 0":                 {"", "9-0", checkers.BadMove},
		"to square 33":                {"B29 w21", "29-33", checkers.BadMove},
		"to square 64":                {"", "9-64", rules.BadAction},
		"straight ahead":              {"", "9-17", checkers.BadMove},
		"round the edge":              {"", "12-17", checkers.BadMove},
		"over nothing":                {"", "9-18", checkers.BadMove},
		"over one's own":              {"", "5-14", checkers.BadMove},
		"a man backwards":             {"b14 w32", "14-9", checkers.BadMove},
		"a white man backwards":       {"b1 w18", "1-5 18-22", checkers.BadMove},
		"a man jumping backwards":     {"b18 w14", "18-9", checkers.BadMove},
		"a king backwards":            {"B14 w32", "14-9", "ok"},
		"a king jumping backwards":    {"B18 w14 w32", "18-9", "ok"},
		"a king flying":               {"B5 w32", "5-18", checkers.BadMove},
		"a jump on to a piece":        {"b9 w14 w18", "9-18", checkers.Occupied},
		"a declined jump":             {"", "11-15 22-18 15-19", checkers.MustJump},
		"declined with another piece": {"", "11-15 22-18 9-13", checkers.MustJump},
		"declined by seat 1":          {"", "11-15 22-18 15-22 21-17", checkers.MustJump},
		"declined by a king":          {"B18 w14 w32", "18-22", checkers.MustJump},
		"the shorter jump":            {twoJumps, "12-19", "ok"},
		"jumping on":                  {twoJumps, "1-10 10-19", "ok"},
		"a step part way":             {twoJumps, "1-10 10-14", checkers.MustContinue},
		"another's jump part way":     {twoJumps, "1-10 12-19", checkers.MustContinue},
		"another's step part way":     {twoJumps, "1-10 4-8", checkers.MustContinue},
		"after the end":               {"b9 w14", "9-18 18-22", rules.GameOver},
	} {
		if _, err := play(t, c.pieces, c.moves); rulestest.Code(err) != c.want {
			t.Errorf("%s: got %v, want %s", name, err, c.want)
		}
	}
}

func TestOnlyTheRulesEndATurn(t *testing.T) {
	t.Parallel()
	match, err := play(t, "b1 w6 w15 w32", "1-10")
	if err != nil {
		t.Fatal(err)
	}
	kit := rulestest.New(t, checkers.Game)
	if err := kit.Try(match, move(1, 32, 28)); rulestest.Code(err) != rules.WrongTurn {
		t.Errorf("the opponent moves part way through a turn: %v", err)
	}
	flagged := move(0, 10, 19)
	flagged.EndTurn = true
	if err := kit.Try(match, flagged); rulestest.Code(err) != rules.BadAction {
		t.Errorf("a move has end_turn: %v", err)
	}
}

func TestWhatMovesLeadTo(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		pieces, moves, board string
		awaited, turns       int
	}{
		"two jumps in one turn":   {"b1 w6 w15 w32", "1-10 10-19", "b19 w32", 1, 1},
		"a step starts no jumps":  {"b1 w10 w32", "1-6", "b6 w10 w32", 1, 1},
		"crowning ends the turn":  {"b22 w26 w27", "22-31", "B31 w27", 1, 1},
		"a king jumps on":         {"B22 w26 w27", "22-31", "B31 w27", 0, 0},
		"seat 1 is crowned":       {"b12 w5", "12-16 5-1", "b16 W1", 0, 2},
		"a king comes round home": {"B10 w14 w22 w23 w15 w32", "10-17 17-26 26-19 19-10", "B10 w32", 1, 1},
	} {
		match, err := play(t, c.pieces, c.moves)
		p := match.Position
		if board := viewOf(t, p).Board; err != nil || board != boardOf(c.board) {
			t.Errorf("%s: the board is %s (%v)", name, board, err)
		}
		if p.Awaited() != c.awaited || p.Turns() != c.turns {
			t.Errorf("%s: seat %d is awaited after %d turns", name, p.Awaited(), p.Turns())
		}
	}
}

func TestEndings(t *testing.T) {
	t.Parallel()
	skipIfShort(t, "it solves the circuit for hundreds of moves")
	const round = "1-5 32-28 5-1 28-32 " // four quiet turns
	quiet := func(turns int) string {
		return strings.Join(strings.Fields(strings.Repeat(round, 20))[:turns], " ")
	}
	// The eightieth move leaves seat 0's king on 4, behind kings on 8 and 11.
	shutIn := strings.Repeat("4-8 32-28 8-4 28-32 ", 19) + "4-8 16-11 8-4 12-8"
	for name, c := range map[string]struct{ pieces, moves, want string }{
		"the last piece is taken": {"b9 w14", "9-18", "[1 2] the loser has no move left"},
		"seat 1 is blocked":       {"b1 b10 w5", "10-14", "[1 2] the loser has no move left"},
		"seat 0 is blocked":       {"b24 w32 w21", "24-28 21-17", "[2 1] the loser has no move left"},
		"80 quiet turns":          {"B1 W32", quiet(80), "[1 1] 80 turns passed with no jump and no man moved"},
		"a block at the last":     {"B4 W3 W12 W15 W16 W32", shutIn, "[2 1] the loser has no move left"},
		"a man moves at the last": {"B1 W32 w21", quiet(79) + " 21-17 1-5", "[] "},
	} {
		match, err := play(t, c.pieces, c.moves)
		got := fmt.Sprint(match.Position.Outcome().Places, " ", match.Position.Reason())
		if err != nil || got != c.want {
			t.Errorf("%s: got %q (%v), want %q", name, got, err, c.want)
		}
	}
}

func TestAJumpByAKingIsNotQuiet(t *testing.T) {
	t.Parallel()
	match, err := play(t, "B1 W13 W32", "1-5 13-9 5-14")
	if v := viewOf(t, match.Position); err != nil || v.QuietTurns != 0 {
		t.Errorf("got %+v (%v)", v, err)
	}
}

func TestBadBoards(t *testing.T) {
	t.Parallel()
	for board, want := range map[string]string{
		"bw":                    "has 2 squares",
		boardOf("b1 x9 w32"):    "square 9 is 'x'",
		boardOf("b1 b30 w32"):   "only a king",
		boardOf("b9 w2"):        "only a king",
		boardOf("b9"):           "seat 1 has no piece",
		boardOf("b28 w32"):      "no first move",
		strings.Repeat("é", 32): "square 1 is 'é'",
	} {
		_, err := rulestest.New(t, checkers.Game).Script(scriptOf(board))
		if rulestest.Code(err) != rules.BadSetup || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", board, err, want)
		}
	}
}

// The move counts rest on the choices, so those must be all that the rules allow.
func TestChoicesAreEveryLegalMove(t *testing.T) {
	t.Parallel()
	skipIfShort(t, "it tries every pair of squares")
	const positionsApart = 25
	simulation := game.Simulation{Game: checkers.Game, Seed: 2, Actions: 3*positionsApart + 1}
	_, err := simulation.Play(t.Context(), func(a *game.Transition) error {
		p := a.Before
		if p.Actions()%positionsApart != 0 {
			return nil
		}
		var listed, legal []string
		for _, choice := range p.Choices(p.Awaited(), game.Party{}) {
			listed = append(listed, fmt.Sprint(choice.Params))
		}
		for pair := range 32 * 32 {
			if a := move(p.Awaited(), 1+pair/32, 1+pair%32); p.Check(a, game.Party{}) == nil {
				legal = append(legal, fmt.Sprint(a.Params))
			}
		}
		slices.Sort(listed)
		slices.Sort(legal)
		if !slices.Equal(listed, legal) {
			t.Errorf("the choices are %v, and the legal moves %v, on\n%s", listed, legal, p.Describe())
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// after returns what an action leads to, with no signature and no circuit.
func after(t *testing.T, p *game.Position, a rules.Action) *game.Position {
	t.Helper()
	played, err := p.Preview(a, game.Party{})
	if err != nil {
		t.Fatalf("%v on\n%s", err, p.Describe())
	}
	return played.After
}

func TestAJumpIsToldAndDrawn(t *testing.T) {
	t.Parallel()
	_, match := begin(t, "b22 w26 w27")
	jump, err := match.Play(t.Context(), move(0, 22, 31))
	if err != nil {
		t.Fatal(err)
	}
	if got := jump.Narrate(); got != "jumps from 22 to 31, and takes the man on 26, and is crowned" {
		t.Errorf("got %q", got)
	}
	var marks []string
	for _, mark := range jump.Draw().Marks {
		marks = append(marks, fmt.Sprintf("%s at %d, %d: %s", mark.ID, mark.X, mark.Y, mark.Title))
	}
	want := []string{
		"27 at 550, 650: man of seat 1", "22 at 450, 750: king of seat 0", "26 at 350, 650: man of seat 1, taken",
	}
	if !slices.Equal(marks, want) || len(jump.Draw().Lines) != 1 {
		t.Errorf("the marks are %q, and the lines %v", marks, jump.Draw().Lines)
	}
}
