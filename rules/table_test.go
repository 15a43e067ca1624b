package rules_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

// The shelves game writes to wide tables: one of short rows that is deeper than a pack's
// top, and one whose rows take more than one hash.
type shelves struct {
	Short rules.Table[account] `rows:"64" arity:"4"`
	Long  rules.Table[volume]  `rows:"4" arity:"4"`
}

type volume struct {
	Cells [18]rules.Int `bits:"60"`
}

const shelfRows = 64

func shelvesGame[Board any](step func(rules.Step, *Board), view func(*Board) []int) *rules.Game {
	return rules.Define(rules.Definition[struct{}, Board, []int]{
		Outline: rules.Outline{
			Name: "shelves", Version: 1, Seats: 1, PackSize: 2,
			Params: []rules.Param{{Name: "row", Bits: 7}, {Name: "amount", Bits: 8}},
			Kinds:  []rules.Kind{{Name: "add", Params: []string{"row", "amount"}, EndsTurn: rules.Always}},
		},
		Setup:    func(*struct{}, *rules.Start[Board]) error { return nil },
		Step:     step,
		View:     view,
		Describe: func(*Board) string { return "" },
		Narrate:  func(rules.Event, *Board, *Board) string { return "" },
		Bots: func(random *rand.Rand, _ int) (struct{}, rules.Bot[Board]) {
			return struct{}{}, func(*Board, int) rules.Action {
				params := map[string]int{"row": random.IntN(shelfRows), "amount": 1 + random.IntN(100)}
				return rules.Action{Kind: "add", Params: params}
			}
		},
	})
}

func TestWideTables(t *testing.T) {
	t.Parallel()
	const turns = 16
	step := func(s rules.Step, b *shelves) {
		b.Short.Update(s, s.Param("row"), func(row *account) { row.Sum = row.Sum.Add(s.Param("amount")) })
		b.Long.Update(s.When(s.Turns().Less(rules.Const(4))), s.Turns(), func(row *volume) {
			row.Cells[17] = s.Param("amount")
		})
		s.When(s.Turns().Is(turns)).End()
	}
	view := func(b *shelves) (sums []int) {
		for i := range shelfRows {
			sums = append(sums, b.Short.Row(i).Sum.Known())
		}
		return sums
	}
	kit := rulestest.New(t, shelvesGame(step, view))
	played := kit.Random(1, 0)
	kit.CheckPacks(played[:6])
	kit.Action().Tamper(played[2].Witness, played[turns-1].Witness)

	want := make([]int, shelfRows)
	for _, each := range played {
		want[each.Event.Params["row"]] += each.Event.Params["amount"]
	}
	text, err := played[turns-1].After.View()
	if err != nil {
		t.Fatal(err)
	}
	var got []int
	if json.Unmarshal(text, &got) != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadTagsOfATablePanic(t *testing.T) {
	t.Parallel()
	type oddPower struct {
		Rows rules.Table[account] `rows:"32" arity:"4"`
	}
	type oddArity struct {
		Rows rules.Table[account] `rows:"64" arity:"8"`
	}
	for want, g := range map[string]*rules.Game{
		"a power of four":    shelvesGame(func(rules.Step, *oddPower) {}, func(*oddPower) []int { return nil }),
		"an arity of 2 or 4": shelvesGame(func(rules.Step, *oddArity) {}, func(*oddArity) []int { return nil }),
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s, want a panic about %s", got, want)
				}
			}()
			_, _ = g.FairOptions()
		}()
	}
}
