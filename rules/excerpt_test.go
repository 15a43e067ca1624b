package rules_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// The ledger's rows are short, so the lowest levels of its tree are sums and not hashes.
func ledgerWithExcerpts() *rules.Game {
	d := ledgerGame()
	d.Excerpts = rules.Excerpts[ledger, account, int]{
		Table:    func(b *ledger) *rules.Table[account] { return &b.Deep },
		Row:      func(item int) int { return item - 1 },
		View:     func(b *ledger, item int) (int, error) { return b.Deep.Row(item - 1).Sum.Known(), nil },
		Describe: func(*ledger, int) string { return "" },
	}
	return rules.Define(d)
}

// ledgerExcerpt returns the end of a match, and the file that shows the row that it last added to.
func ledgerExcerpt(t testing.TB) (end *game.Position, file []byte, sum int) {
	sums := map[int]int{}
	var row int
	h, err := game.Simulation{Game: ledgerWithExcerpts()}.Play(t.Context(), func(played *game.Transition) error {
		row = played.Event.Params["row"]
		sums[row] += played.Event.Dice[11]
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	excerpt, err := h.Position.Excerpt(row + 1)
	if err != nil {
		t.Fatal(err)
	}
	file, err = excerpt.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return h.Position, file, sums[row]
}

func TestNoAlteredExcerptHolds(t *testing.T) {
	t.Parallel()
	end, file, sum := ledgerExcerpt(t)
	checkAfter := func(alter func(*game.Excerpt)) (game.Item, error) {
		excerpt, err := game.ReadExcerpt(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		alter(excerpt)
		return excerpt.Check(end.Game(), end.State())
	}
	var elements int
	item, err := checkAfter(func(e *game.Excerpt) { elements = len(elementsOf(e)) })
	if err != nil || string(item.View) != fmt.Sprint(sum) {
		t.Fatalf("got %s (%v), want %d", item.View, err, sum)
	}

	one := arith.Const(1).Value()
	const rowBits = 40
	alterations := map[string]func(*game.Excerpt){
		"another match":   func(e *game.Excerpt) { e.Match = one.Element() },
		"another length":  func(e *game.Excerpt) { e.Actions++ },
		"another item":    func(e *game.Excerpt) { e.Item = e.Item%256 + 1 },
		"an item too far": func(e *game.Excerpt) { e.Item += 256 },
		"a short path":    func(e *game.Excerpt) { e.Board.Path = e.Board.Path[1:] },
		"no sibling":      func(e *game.Excerpt) { e.Board.Path[3] = nil },
		"no row":          func(e *game.Excerpt) { e.Board.Row = nil },
		"a long row":      func(e *game.Excerpt) { e.Board.Row = append(e.Board.Row, arith.Value{}) },
		"no fields":       func(e *game.Excerpt) { e.Board.Fields = nil },
		"no root":         func(e *game.Excerpt) { e.Board.Fields[0] = nil },
		"a wide row":      func(e *game.Excerpt) { e.Board.Row[0] = e.Board.Row[0].Add(arith.Shift(one, rowBits)) },
		"a sum made up in the sibling": func(e *game.Excerpt) {
			weight := arith.Shift(one, rowBits)
			if isLeft := (e.Item-1)%2 == 0; isLeft {
				weight = inverseOf(weight)
			}
			e.Board.Row[0] = e.Board.Row[0].Add(one)
			e.Board.Path[0][0] = e.Board.Path[0][0].Sub(weight)
		},
	}
	for i := range elements {
		alterations[fmt.Sprint("element ", i)] = func(e *game.Excerpt) { *elementsOf(e)[i] = elementsOf(e)[i].Add(one) }
	}
	for name, alter := range alterations {
		if _, err := checkAfter(alter); !errors.Is(err, game.ErrNotInBoard) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func inverseOf(v arith.Value) arith.Value {
	element := fr.Element(v.Element())
	return arith.Element(*element.Inverse(&element)).Value()
}

func elementsOf(e *game.Excerpt) []*arith.Value {
	var elements []*arith.Value
	for _, list := range slices.Concat(e.Board.Fields, e.Board.Path, [][]arith.Value{e.Board.Row}) {
		for i := range list {
			elements = append(elements, &list[i])
		}
	}
	return elements
}

func FuzzExcerpt(f *testing.F) {
	end, file, _ := ledgerExcerpt(f)
	f.Add(file)
	f.Fuzz(func(t *testing.T, text []byte) {
		excerpt, err := game.ReadExcerpt(bytes.NewReader(text))
		if err != nil {
			return
		}
		if _, err := excerpt.Check(end.Game(), end.State()); err != nil {
			return
		}
		if want, _ := end.Excerpt(excerpt.Item); !reflect.DeepEqual(excerpt, want) {
			t.Errorf("%+v holds, and is not the board's own excerpt", excerpt)
		}
	})
}
