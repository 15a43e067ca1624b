package arith

import "reflect"

// Sized is an Int in a record whose width is not known until run time.
type Sized struct {
	Int    Int
	Bits   int
	Signed bool
	Name   string
}

// maxBits is the widest Int that a record may store.
const maxBits = 60

// Clone returns a copy of record that shares no slice with it.
func Clone[T any](record T) T {
	switch pointerTo(reflect.ValueOf(&record).Elem()).(type) {
	case *Value, *Bool, *Int: // a lone number has no slice
	default:
		cells(&record, "")
	}
	return record
}

// Open takes a whole record as advice. In a circuit, record gives only the shape.
//
// Each Int and Bool is range-checked as it comes in, even where s is not enabled.
// That is why an Int's bounds hold for every witness, and why a Bool is 0 or 1.
func Open[T any](s Scope, name string, record T) T {
	for _, c := range cells(&record, name) {
		c.open(s)
	}
	return record
}

// Pack returns a record as few field elements: first its Values, then words that
// hold its Ints and Bools side by side, the first in the lowest bits.
//
// Two records of one shape pack to the same elements only if they are equal. Every
// Int that could be outside its width is range-checked, so none can spill into its
// neighbour, and a word has at most WordBits bits, so none can wrap.
func Pack[T any](s Scope, name string, record T) []Value { return pack(s, cells(&record, name)) }

// Fit checks every Int of a record that could be outside its width, as [Pack] does,
// and tightens its bounds to match. They would otherwise grow with every step.
func Fit[T any](s Scope, name string, record *T) {
	for _, c := range cells(record, name) {
		c.requireFit(s)
	}
}

// PackFields is like [Pack] for each field of a struct by itself. A field that is
// no part of the record has no words.
func PackFields[T any](s Scope, name string, record T) [][]Value {
	v := reflect.ValueOf(&record).Elem()
	packed := make([][]Value, v.NumField())
	for _, f := range fieldsOf(v.Type()) {
		list := appendCells(nil, v.Field(f.index), fieldName(name, f), f.storage)
		packed[f.index] = pack(s, list)
	}
	return packed
}

func pack(s Scope, list []cell) []Value {
	var values, words []Value
	used := WordBits // of the last word, so that the first number starts a new one
	for _, c := range list {
		width := c.storedWidth()
		if width == 0 {
			values = append(values, *c.value)
			continue
		}
		c.requireFit(s)
		if used+width > WordBits {
			words = append(words, Value{})
			used = 0
		}
		last := &words[len(words)-1]
		*last = last.Add(Shift(c.stored(), used))
		used += width
	}
	return append(values, words...)
}

// Width returns the bits that a T packs into, or more than [WordBits] if it does
// not fit within a word.
func Width[T any]() int {
	bits := 0
	for _, c := range cells(new(T), "row") {
		if c.storedWidth() == 0 {
			return WordBits + 1
		}
		bits += c.width
	}
	return bits
}

// If returns the record yes if condition holds, and no if it does not. The result
// shares no slice with either, in a native run just as in a circuit.
func If[T any](condition Bool, yes, no T) T {
	switch {
	case condition.value.circuit != nil:
		return chooseByWire(condition, yes, no)
	case condition.Known():
		return Clone(yes)
	default:
		return Clone(no)
	}
}

func chooseByWire[T any](condition Bool, yes, no T) T {
	others := cells(&no, "")
	for i, c := range cells(&yes, "") {
		*c.value = condition.choose(*c.value, *others[i].value)
		c.widenBounds(others[i].integer)
	}
	return yes
}

// Set assigns a record wherever s is enabled.
func Set[T any](s Scope, target *T, record T) { *target = If(s.enabled, record, *target) }
