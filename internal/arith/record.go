package arith

import "reflect"

// A record is a Value, a Bool, an Int, a Sized, or a struct, array or slice of
// records. An Int that is stored has its width in a `bits:"n"` tag on its field
// or on a field around it, and is from 0 to 2^n − 1. A field tagged `bits:"-"`
// is for the native run alone, and is no part of the record.

// Sized is an Int in a record whose width is not known until run time.
type Sized struct {
	Int  Int
	Bits int
	Name string
}

// maxBits is the widest Int that a record may store.
const maxBits = 60

// Clone returns a copy of record that shares no slice with it.
func Clone[T any](record T) T {
	switch any(record).(type) {
	case Value, Bool, Int:
	default:
		cells(&record, "")
	}
	return record
}

// Open takes a whole record as advice, and checks each number against its width.
// In a circuit, record gives only the shape.
func Open[T any](s Scope, name string, record T) T {
	for _, c := range cells(&record, name) {
		*c.value = s.AdviseBits(c.name, *c.value, c.storedWidth())
		if c.int != nil {
			c.int.low, c.int.high = 0, 1<<c.width-1
		}
	}
	return record
}

// Pack returns a record as few field elements: first its Values, then words that
// hold its Ints and Bools side by side, the first in the lowest bits. It checks
// every Int that could be outside its width, so distinct records pack distinctly.
func Pack[T any](s Scope, name string, record T) []Value { return pack(s, cells(&record, name)) }

// Fit checks every Int of a record that could be outside its width, as [Pack] does,
// and tightens its bounds to match. They would otherwise grow with every step.
func Fit[T any](s Scope, name string, record *T) {
	for _, c := range cells(record, name) {
		c.narrow(s)
	}
}

// PackFields is like [Pack] for each field of a struct by itself. A field that is
// no part of the record has no words.
func PackFields[T any](s Scope, name string, record T) (packed [][]Value) {
	v := reflect.ValueOf(&record).Elem()
	packed = make([][]Value, v.NumField())
	for _, f := range fieldsOf(v.Type()) {
		packed[f.index] = pack(s, appendCells(nil, v.Field(f.index), name+f.suffix, f.width))
	}
	return packed
}

func pack(s Scope, list []cell) []Value {
	var values, words []Value
	used := WordBits // of the last word
	for _, c := range list {
		width := c.storedWidth()
		if width == 0 {
			values = append(values, *c.value)
			continue
		}
		c.narrow(s)
		if used+width > WordBits {
			words = append(words, Value{})
			used = 0
		}
		last := &words[len(words)-1]
		*last = last.Add(Shift(*c.value, used))
		used += width
	}
	return append(values, words...)
}

// Width returns the bits that a T packs into, or more than [WordBits] if it does
// not fit within a word.
func Width[T any]() (bits int) {
	for _, c := range cells(new(T), "row") {
		if c.storedWidth() == 0 {
			return WordBits + 1
		}
		bits += c.width
	}
	return bits
}

// If returns the record yes if condition holds, and no if it does not.
func If[T any](condition Bool, yes, no T) T {
	if condition.value.circuit == nil {
		// Copies, as a circuit's result would be.
		if condition.Known() {
			return Clone(yes)
		}
		return Clone(no)
	}
	others := cells(&no, "")
	for i, c := range cells(&yes, "") {
		*c.value = condition.choose(*c.value, *others[i].value)
		c.cover(others[i])
	}
	return yes
}

// cover widens c's bounds to include other's.
func (c cell) cover(other cell) {
	if c.int != nil {
		c.int.low, c.int.high = min(c.int.low, other.int.low), max(c.int.high, other.int.high)
	}
}

// Set assigns a record wherever s is enabled.
func Set[T any](s Scope, target *T, record T) { *target = If(s.enabled, record, *target) }
