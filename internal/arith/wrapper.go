package arith

import "reflect"

// A Wrapper lets a public type hold a record without showing the record's fields or
// methods. The type embeds a Wrapper as its first field, under an unexported alias.
// As a record, it is then just what the Wrapper holds.
//
// That is how rules.Int is an [Int] here, yet has only the methods that a game needs.
type Wrapper[T any] struct {
	record T
}

// Wrap returns a wrapper that holds record.
func Wrap[T any](record T) Wrapper[T] { return Wrapper[T]{record} }

// Unwrap returns what w holds.
func Unwrap[T any](w Wrapper[T]) T { return w.record }

// A wrapped is a pointer to a struct that embeds a [Wrapper], at any depth.
type wrapped interface {
	// contents returns a pointer to the record, if the Wrapper is the struct's own
	// first field. If it lies deeper, the struct is a game's own, which merely embeds
	// a type such as rules.Int, and whose other fields must not be overlooked.
	contents(firstField reflect.Type) (pointer any, isOwn bool)
}

func (w *Wrapper[T]) contents(firstField reflect.Type) (pointer any, isOwn bool) {
	return &w.record, firstField == reflect.TypeFor[Wrapper[T]]()
}

// pointerTo returns a pointer to the addressable v, or to the record that it wraps.
func pointerTo(v reflect.Value) any {
	pointer := v.Addr().Interface()
	outer, isWrapped := pointer.(wrapped)
	if !isWrapped {
		return pointer
	}
	if record, isOwn := outer.contents(v.Field(0).Type()); isOwn {
		return record
	}
	return pointer
}
