package rules_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

func TestAnyNumberOfSeats(t *testing.T) {
	t.Parallel()
	for _, seats := range []int{1, 3, rules.MaxSeats} {
		kit := rulestest.New(t, nim.New("nim", seats))
		played := kit.Random(1, 26) // the last counter goes in the ninth turn
		kit.CheckPacks(played[:8])
		outcome := played[25].After.Outcome()
		best := 8 % seats
		if outcome.Scores[best] != 1 || outcome.Places[best] != 1 {
			t.Errorf("%d seats: the scores are %v, and the places %v", seats, outcome.Scores, outcome.Places)
		}
		isSolo := seats == 1
		if (outcome.Winner == nil) != isSolo || (!isSolo && *outcome.Winner != best) {
			t.Errorf("%d seats: the winner is %v", seats, outcome.Winner)
		}
	}
}

// The ledger game has what the real games lack: dice among three seats, a table too
// deep for a pack to hold whole, and one whose rows are wider than a field element.
type ledger struct {
	Deep rules.Table[account] `rows:"256"`
	Wide rules.Table[page]    `rows:"2"`
}

type account struct {
	Sum rules.Int `bits:"40"`
}

type page struct {
	Cells [6]rules.Int `bits:"50"`
}

func ledgerGame() rules.Definition[struct{}, ledger, []int] {
	return rules.Definition[struct{}, ledger, []int]{
		Outline: rules.Outline{
			Name: "ledger", Version: 1, Seats: 3, Dice: 12, PackSize: 3,
			Params: []rules.Param{{Name: "row", Bits: 9}, {Name: "side", Bits: 2, Words: []string{"left", "right"}}},
			Kinds:  []rules.Kind{{Name: "add", Params: []string{"row", "side"}, Rolls: true, EndsTurn: rules.Always}},
		},
		Setup: func(*struct{}, *rules.Start[ledger]) error { return nil },
		Step: func(s rules.Step, b *ledger) {
			s.Section("tables")
			b.Deep.Update(s, s.Param("row"), func(row *account) {
				row.Sum = row.Sum.Add(s.Die(11))
			})
			b.Wide.Update(s, s.Param("side"), func(row *page) {
				row.Cells[5] = b.Deep.Get(s, s.Param("row")).Sum
			})
			s.When(s.Turns().Is(7)).End()
		},
		View: func(b *ledger) (sums []int) {
			for i := range 256 {
				sums = append(sums, b.Deep.Row(i).Sum.Known())
			}
			return sums
		},
		Describe: func(*ledger) string { return "" },
		Narrate:  func(rules.Event, *ledger, *ledger) string { return "" },
		Bots: func(random *rand.Rand, _ int) (struct{}, rules.Bot[ledger]) {
			return struct{}{}, func(_ *ledger, seat int) rules.Action {
				// Four rows, from the first to the last, so that some are added to twice.
				params := map[string]int{"row": 85 * random.IntN(4), "side": random.IntN(2)}
				return rules.Action{Seat: seat, Kind: "add", Params: params}
			}
		},
	}
}

func TestTablesAndDice(t *testing.T) {
	t.Parallel()
	g := rules.Define(ledgerGame())
	rulestest.Check(t, g)

	kit := rulestest.New(t, g)
	want := make([]int, 256)
	played := kit.Random(2, 0)
	for _, step := range played {
		want[step.Event.Params["row"]] += step.Event.Dice[11]
	}
	text, err := played[len(played)-1].After.View()
	if err != nil {
		t.Fatal(err)
	}
	var got []int
	if json.Unmarshal(text, &got) != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	h, _, err := game.Simulation{Game: g}.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, params := range []map[string]int{{"row": 256, "side": 0}, {"row": 0, "side": 2}} {
		if err := kit.Try(h, rules.Action{Kind: "add", Params: params}); rulestest.Code(err) != rules.BadAction {
			t.Errorf("%v: got %v", params, err)
		}
	}
	isTables := func(s game.Section) bool { return s.Name == "rules: tables" && s.Constraints > 1000 }
	if !slices.ContainsFunc(kit.Action().Sections(), isTables) {
		t.Errorf("the author's section is missing from %v", kit.Action().Sections())
	}
}

func TestIllFormedDefinitionsPanic(t *testing.T) {
	t.Parallel()
	type definition = rules.Definition[struct{}, ledger, []int]
	for want, spoil := range map[string]func(*definition){
		"9 seats": func(d *definition) { d.Seats = 9 },
		"a second seat": func(d *definition) {
			d.Seats = 1
			d.Eliminates = true
		},
		"an unsigned kind": func(d *definition) {
			d.Eliminates = true
			d.Kinds = append(d.Kinds, rules.Kind{Name: "tick", Unsigned: true})
		},
		"the version is 0":  func(d *definition) { d.Version = 0 },
		`"Ledger" is taken`: func(d *definition) { d.Name = "Ledger" },
		`"resign" is taken`: func(d *definition) { d.Kinds[0].Name = "resign" },
		`"seat" is taken`:   func(d *definition) { d.Params = append(d.Params, rules.Param{Name: "seat", Bits: 1}) },
		`phase "late"`:      func(d *definition) { d.Kinds[0].Phase = "late" },
		"has only 0 dice":   func(d *definition) { d.Dice = 0 },
		"needs a Secret":    func(d *definition) { d.Kinds[0].Secret = rules.Reads },
		"a Parse and a Step": func(d *definition) {
			d.Kinds[0].Secret = rules.Reads
			d.Secret = rules.Secret[ledger, typedCard, card]{}
		},
		"may not be left out": func(d *definition) { d.Step = nil },
		`parameter "col"`:     func(d *definition) { d.Step = func(s rules.Step, _ *ledger) { s.Param("col") } },
		`kind "sub"`:          func(d *definition) { d.Step = func(s rules.Step, _ *ledger) { s.Is("sub") } },
		"could pass 2^61": func(d *definition) {
			d.Step = func(s rules.Step, b *ledger) {
				sum := b.Deep.Get(s, rules.Const(0)).Sum
				sum.Mul(sum)
			}
		},
	} {
		d := ledgerGame()
		spoil(&d)
		if got := panicOf(func() { game.NewCircuit(rules.Define(d)) }); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
}

// panicOf returns what f panics with, as text.
func panicOf(f func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestPinsComeFromTheDefinitionUntilReplaced(t *testing.T) {
	t.Parallel()
	d := ledgerGame()
	d.Pins = rules.Pins{Action: []string{"defined"}}
	g := rules.Define(d)
	namesake := rules.Define(d)
	g.Pin(rules.Pins{Action: []string{"replaced"}})
	if got := g.Pins().Action; !slices.Equal(got, []string{"replaced"}) {
		t.Errorf("the game has %v", got)
	}
	if got := namesake.Pins().Action; !slices.Equal(got, d.Pins.Action) {
		t.Errorf("another game of the same name has %v", got)
	}
}

// An Int holds its number in an embedded field, and a game's own struct may embed an Int.
func TestAStructThatEmbedsAnIntKeepsItsOtherFields(t *testing.T) {
	t.Parallel()
	type embedding struct {
		rules.Int `bits:"4"`
		Flag      rules.Bool
	}
	type plain struct {
		Count rules.Int `bits:"4"`
		Flag  rules.Bool
	}
	got := rules.Root(embedding{Int: rules.Const(5), Flag: rules.Truth(true)})
	want := rules.Root(plain{Count: rules.Const(5), Flag: rules.Truth(true)})
	if got != want {
		t.Errorf("got the root %s, want %s", got, want)
	}
}

func TestIntsAndBoolsAreJSON(t *testing.T) {
	t.Parallel()
	const text = `{"N":-3,"B":true}`
	var read struct {
		N rules.Int
		B rules.Bool
	}
	if err := json.Unmarshal([]byte(text), &read); err != nil || read.N.Known() != -3 || !read.B.Known() {
		t.Fatalf("got %v, %v", read, err)
	}
	if written, err := json.Marshal(read); err != nil || string(written) != text {
		t.Errorf("got %s, %v", written, err)
	}
}

// spy records that the kit would have failed a test.
type spy struct {
	testing.TB
	complaint string
}

func (s *spy) Fatalf(format string, args ...any) {
	s.complaint = fmt.Sprintf(format, args...)
	panic(s)
}

func TestStepThatBranchesDoesNotCompile(t *testing.T) {
	t.Parallel()
	d := ledgerGame()
	d.Step = func(s rules.Step, _ *ledger) {
		if s.Param("row").Known() == 200 {
			s.Require(rules.Truth(false), "unlucky", "row 200 is closed")
		}
	}
	_, err := snark.Compile(ecc.BLS12_377, game.NewCircuit(rules.Define(d)))
	if err == nil || !strings.Contains(err.Error(), "asks for a Known value") {
		t.Errorf("got %v", err)
	}
}

func TestKitCatchesAStepThatChangesItsMind(t *testing.T) {
	t.Parallel()
	d := ledgerGame()
	ends := false
	d.Step = func(s rules.Step, _ *ledger) { s.When(rules.Truth(ends)).End() }
	s := &spy{TB: t}
	kit := rulestest.New(s, rules.Define(d))
	kit.Action()
	defer func() {
		if recover() != s || !strings.Contains(s.complaint, "the circuit refuses it") {
			t.Errorf("the kit said %q", s.complaint)
		}
	}()
	ends = true
	kit.Random(1, 0)
}
