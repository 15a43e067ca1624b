package rules

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strconv"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
)

const (
	partTag  arith.Tag = "board/part"
	boardTag arith.Tag = "board"
)

// A board is an author's B as an [engine.Board].
type board[O, B, V any] struct {
	game  *definition[O, B, V]
	state B
}

// tables returns the tables among b's fields, each at its field's index.
func tables[B any](b *B) map[int]table {
	found := map[int]table{}
	for field, value := range reflect.ValueOf(b).Elem().Fields() {
		if !field.IsExported() {
			continue
		}
		if t, ok := value.Addr().Interface().(table); ok {
			found[field.Index[0]] = t
		}
	}
	return found
}

// blank returns a B of zeros whose tables have the length that their tags give.
func blank[B any]() (b B) {
	for i, t := range tables(&b) {
		field := reflect.TypeFor[B]().Field(i)
		rows, _ := strconv.ParseUint(field.Tag.Get("rows"), 10, 31)
		if bits.OnesCount64(rows) != 1 {
			panic(fmt.Sprintf("rules: table %s needs a power of two in a tag such as `rows:\"32\"`", field.Name))
		}
		t.resize(bits.TrailingZeros64(rows))
	}
	return b
}

func (b *board[O, B, V]) Open(s arith.Scope, levels int) engine.Board {
	state := b.state
	for _, t := range tables(&state) {
		t.crown(levels)
	}
	return &board[O, B, V]{b.game, arith.Open(s, "board", state)}
}

func (b *board[O, B, V]) Words(s arith.Scope) [][]arith.Value {
	return arith.PackFields(s, "board", b.state)
}

func (b *board[O, B, V]) RootOf(fields [][]arith.Value) arith.Value {
	var roots []arith.Value
	tables := tables(&b.state)
	for i, words := range fields {
		if t, ok := tables[i]; ok {
			roots = append(roots, t.rootOf(words))
		} else if len(words) > 0 {
			roots = append(roots, condense(partTag, words))
		}
	}
	return boardTag.Hash(roots...)
}

// Root returns the root of a board's field that is no table, outside the step function.
func Root[Field any](field Field) (root Digest) {
	arith.Run(func(s arith.Scope) { root = condense(partTag, arith.Pack(s, "field", field)).Element() })
	return root
}

func (b *board[O, B, V]) Step(s arith.Scope, in engine.Input, standing *engine.Standing) engine.Board {
	after := &board[O, B, V]{b.game, arith.Clone(b.state)}
	b.game.Step(Step{s, &b.game.Outline, &in, standing, nil}, &after.state)
	arith.Fit(s, "board", &after.state)
	return after
}

// Confide hands over copies, since others could not follow a change made in secret.
func (b *board[O, B, V]) Confide(s arith.Scope, in engine.Input, scores []Int, h engine.Secret) ([]arith.Value, []Int) {
	state := arith.Clone(b.state)
	standing := engine.Standing{Scores: slices.Clone(scores), Reports: map[string]int{}}
	step := Step{s, &b.game.Outline, &in, &standing, make([]Int, len(b.game.Params))}
	return b.game.Secret.step(step, &state, h), step.disclosed
}
