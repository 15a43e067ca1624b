package rules

import "github.com/turnfold/turnfold/internal/arith"

// If returns yes if condition holds, and no if not. A T is an Int, a Bool, or a
// struct, array or slice of such things.
func If[T any](condition Bool, yes, no T) T { return arith.If(condition.unwrap(), yes, no) }

// Set assigns to target wherever s is enabled. Go's own = would assign always.
func Set[T any](s Step, target *T, value T) { arith.Set(s.scope, target, value) }

// A Cursor points at one item of a short list.
type Cursor[T any] struct {
	cursor *arith.Cursor[T]
}

// Pick returns a cursor at list[index]. If there is no such item, it reads as
// zeros and ignores writes. Its cost grows with the list; a [Table]'s does not.
func Pick[T any](list []T, index Int) Cursor[T] { return Cursor[T]{arith.Pick(list, index.unwrap())} }

// Get returns the item, as it was when picked or last set through c.
func (c Cursor[T]) Get() T { return c.cursor.Get() }

// Set replaces the item wherever s is enabled.
func (c Cursor[T]) Set(s Step, item T) { c.cursor.Set(s.scope, item) }
