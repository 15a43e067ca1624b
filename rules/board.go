package rules

import (
	"reflect"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
)

const (
	partTag  arith.Tag = "board/part"
	boardTag arith.Tag = "board"
)

// Root returns the root of a board's field that is no table, outside the step function.
func Root[Field any](field Field) Digest {
	var root arith.Value
	arith.Run(func(s arith.Scope) { root = condense(partTag, arith.Pack(s, "field", field)) })
	return root.Element()
}

// A board is an author's B as an [engine.Board], which says what each method does.
type board[B any] struct {
	state B

	outline *Outline
	step    func(Step, *B)
	secret  SecretOf[B]
}

// with returns another board of the same game.
func (b *board[B]) with(state B) *board[B] {
	return &board[B]{state: state, outline: b.outline, step: b.step, secret: b.secret}
}

func (b *board[B]) Open(s arith.Scope, tableLevels int) engine.Board {
	state := b.state
	for _, t := range treesOf(&state) {
		t.placeTop(tableLevels)
	}
	return b.with(arith.Open(s, "board", state))
}

func (b *board[B]) Pack(s arith.Scope) engine.PackedBoard {
	return arith.PackFields(s, "board", b.state)
}

// RootOf hashes the roots of the board's fields, in order.
func (b *board[B]) RootOf(packed engine.PackedBoard) arith.Value {
	var roots []arith.Value
	trees := treesOf(&b.state)
	for i, words := range packed {
		if tree, isTree := trees[i]; isTree {
			roots = append(roots, tree.rootOf(words))
		} else if len(words) > 0 {
			roots = append(roots, condense(partTag, words))
		}
	}
	return boardTag.Hash(roots...)
}

// treesOf returns the tables and sets among b's fields, each at its field's index.
func treesOf[B any](b *B) map[int]anyTree {
	trees := map[int]anyTree{}
	for field, value := range reflect.ValueOf(b).Elem().Fields() {
		if !field.IsExported() {
			continue
		}
		if t, ok := value.Addr().Interface().(anyTree); ok {
			trees[field.Index[0]] = t
		}
	}
	return trees
}

// blank returns a B of zeros whose tables have the length that their tags give.
func blank[B any]() B {
	var b B
	for i, t := range treesOf(&b) {
		t.clear(reflect.TypeFor[B]().Field(i))
	}
	return b
}
