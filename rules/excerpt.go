package rules

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
)

// Excerpts let someone check one item of a board, such as their ticket, against a proof,
// without the match file. Items are numbered from 1, with no gaps. An excerpt has one row
// of one table, with its path, and every field of the board that is no table.
//
// These functions are given only that much of the board, and must read no other row.
type Excerpts[Board, Row, View any] struct {
	// Table returns the board's table of items, and Row says which row has an item.
	Table func(b *Board) *Table[Row]
	Row   func(item int) int
	// View shows an item to programs, or says why the board has no such item.
	View func(b *Board, item int) (View, error)
	// Describe shows it to people, in whole lines.
	Describe func(b *Board, item int) string
	// Owner says whose it is, so that they can have that checked too. Optional.
	Owner func(b *Board, item int) Key
}

// ExcerptsOf is any [Excerpts] of a game with this board.
type ExcerptsOf[Board any] interface {
	take(b *board[Board], item int) (engine.Excerpt, error)
	restore(blank *board[Board], e engine.Excerpt, item int) error
	show(b *Board, item int) (engine.Item, error)
}

func (u *untyped[O, B, V]) Excerpt(b engine.Board, item int) (engine.Excerpt, error) {
	if u.typed.Excerpts == nil {
		return engine.Excerpt{}, u.hasNoItems()
	}
	return u.typed.Excerpts.take(b.(*board[B]), item)
}

func (u *untyped[O, B, V]) ReadExcerpt(e engine.Excerpt, item int, root arith.Element) (engine.Item, error) {
	if u.typed.Excerpts == nil {
		return engine.Item{}, u.hasNoItems()
	}
	b := u.Blank().(*board[B])
	if err := u.typed.Excerpts.restore(b, e, item); err != nil {
		return engine.Item{}, fmt.Errorf("%w: %w", engine.ErrNotInBoard, err)
	}
	if b.RootOf(e.Fields).Element() != root {
		return engine.Item{}, fmt.Errorf("%w: its fields have another root", engine.ErrNotInBoard)
	}
	return u.typed.Excerpts.show(&b.state, item)
}

func (u *untyped[O, B, V]) hasNoItems() error {
	return fmt.Errorf("%w: %s has no excerpts", engine.ErrNoItem, u.typed.Name)
}

func (x Excerpts[B, R, V]) take(b *board[B], item int) (engine.Excerpt, error) {
	if _, err := x.show(&b.state, item); err != nil {
		return engine.Excerpt{}, err
	}
	table := x.Table(&b.state)
	i := x.Row(item)
	var e engine.Excerpt
	arith.Run(func(s arith.Scope) {
		e.Fields = b.Open(s, 0).Pack(s)
		e.Row = arith.Pack(s, "row", table.Row(i))
	})
	for level := range table.depth {
		e.Path = append(e.Path, table.siblingsOf(level, i))
	}
	return e, nil
}

// restore gives a blank board the excerpt's fields, and then its row.
func (x Excerpts[B, R, V]) restore(blank *board[B], e engine.Excerpt, item int) error {
	if err := arith.UnpackFields(&blank.state, e.Fields); err != nil {
		return err
	}
	var row R
	if err := arith.Unpack(&row, e.Row); err != nil {
		return err
	}
	return x.Table(&blank.state).restoreRow(x.Row(item), row, e.Path)
}

func (x Excerpts[B, R, V]) show(b *B, item int) (engine.Item, error) {
	if item < 1 || !x.Table(b).hasRow(x.Row(item)) {
		return engine.Item{}, fmt.Errorf("%w: no item can have the number %d", engine.ErrNoItem, item)
	}
	view, err := x.View(b, item)
	if err != nil {
		return engine.Item{}, fmt.Errorf("%w: %w", engine.ErrNoItem, err)
	}
	shown := engine.Item{Text: x.Describe(b, item)}
	if x.Owner != nil {
		shown.Owner = x.Owner(b, item).Known()
	}
	shown.View, err = json.Marshal(view, json.Deterministic(true))
	return shown, err
}
