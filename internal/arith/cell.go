package arith

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// A cell is one number in a record.
type cell struct {
	name    string
	value   *Value
	integer *Int // nil unless the cell is an Int, which then holds value
	storage
}

// A storage says how a number is kept in a word.
type storage struct {
	width    int // 0 for a Value, or an Int with no tag
	isSigned bool
}

// least returns the least number that fits. A word holds each number less this one.
func (f storage) least() int {
	if f.isSigned {
		return -1 << (f.width - 1)
	}
	return 0
}

func (f storage) greatest() int { return f.least() + 1<<f.width - 1 }

// cells lists a record's numbers. It first gives the record its own copy of each
// slice, so that writing to a cell changes no other record. If name is empty, the
// cells have no names either, which is quicker.
func cells[T any](record *T, name string) []cell {
	return appendCells(nil, reflect.ValueOf(record).Elem(), name, storage{})
}

// appendCells adds the numbers in v to list. They are stored as the nearest tag says.
func appendCells(list []cell, v reflect.Value, name string, tagged storage) []cell {
	pointer := pointerTo(v)
	switch p := pointer.(type) {
	case *Value:
		return append(list, cell{name: name, value: p})
	case *Bool:
		return append(list, cell{name: name, value: &p.value, storage: storage{width: 1}})
	case *Int:
		return append(list, cell{name: name, value: &p.value, integer: p, storage: tagged})
	case *Sized:
		sized := storage{width: p.Bits, isSigned: p.Signed}
		return append(list, cell{name: p.Name, value: &p.Int.value, integer: &p.Int, storage: sized})
	}

	v = reflect.ValueOf(pointer).Elem()
	switch v.Kind() {
	case reflect.Slice:
		own := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(own, v)
		v.Set(own)
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			list = appendCells(list, v.Index(i), itemName(name, i), tagged)
		}
	case reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			list = appendCells(list, v.Field(f.index), fieldName(name, f), cmp.Or(f.storage, tagged))
		}
	default:
		panic(fmt.Sprintf("rules: %s is a %s, which a circuit cannot hold", cmp.Or(name, "a field"), v.Type()))
	}
	return list
}

func itemName(list string, i int) string {
	if list == "" {
		return ""
	}
	return list + "[" + strconv.Itoa(i) + "]"
}

func fieldName(record string, f field) string {
	if record == "" {
		return ""
	}
	return record + "." + f.name
}

// A field is one that a struct keeps in its record.
type field struct {
	index int
	name  string
	// storage has the width in its tag, or 0 if it has none, or badWidth.
	storage storage
}

// badWidth stands for a tag that is not a width. Unlike 0, it does not give way to
// the tag of a field around it, so [cell.storedWidth] reports it.
const badWidth = -1

// knownFields maps each struct's type to its []field, since reading tags would be
// a third of a native run.
var knownFields sync.Map

func fieldsOf(t reflect.Type) []field {
	if known, ok := knownFields.Load(t); ok {
		return known.([]field)
	}
	var fields []field
	for f := range t.Fields() {
		tag := f.Tag.Get("bits")
		if tag == "-" {
			continue
		}
		if !f.IsExported() {
			panic(fmt.Sprintf("rules: %s.%s must be exported", t.Name(), f.Name))
		}
		digits, isSigned := strings.CutSuffix(tag, ",signed")
		width, _ := strconv.Atoi(digits)
		if tag != "" && width == 0 {
			width = badWidth
		}
		fields = append(fields, field{index: f.Index[0], name: f.Name, storage: storage{width, isSigned}})
	}
	knownFields.Store(t, fields)
	return fields
}

// storedWidth returns the bits that c takes in a word, or 0 if it takes them all.
func (c cell) storedWidth() int {
	if c.integer != nil && (c.width < 1 || c.width > maxBits) {
		panic(fmt.Sprintf("rules: %s needs a tag from `bits:\"1\"` to `bits:\"%d\"`", c.name, maxBits))
	}
	return c.width
}

// requireFit checks an Int against its width, unless its bounds show that it fits.
func (c cell) requireFit(s Scope) {
	if c.integer == nil || (c.integer.low >= int64(c.least()) && c.integer.high <= int64(c.greatest())) {
		return
	}
	c.checkKnownSigned(s)
	s.requireWidth(c.stored(), c.width, c.name)
	c.boundByWidth()
}

// open replaces c's number with advice, which is checked against c's width.
func (c cell) open(s Scope) {
	width := c.storedWidth()
	c.checkKnownSigned(s)
	*c.value = s.AdviseBits(c.name, c.stored(), width)
	if c.isSigned {
		*c.value = c.value.Add(Const(c.least()).value)
	}
	c.boundByWidth()
}

// stored returns c's number as a word holds it, which is never negative if it fits.
func (c cell) stored() Value {
	if c.isSigned {
		return c.value.Sub(Const(c.least()).value)
	}
	return *c.value
}

// checkKnownSigned reports a signed number that does not fit. The range check that follows
// would find it too, but would give the range of the stored number.
func (c cell) checkKnownSigned(s Scope) {
	if c.isSigned && s.IsNative() {
		s.Always().Within(*c.integer, c.least(), c.greatest(), c.name)
	}
}

// boundByWidth gives an Int the bounds of its width, which must have been checked.
func (c cell) boundByWidth() {
	if c.integer != nil {
		c.integer.low = int64(c.least())
		c.integer.high = int64(c.greatest())
	}
}

// widenBounds makes an Int's bounds include other's, for when it may take that value.
func (c cell) widenBounds(other *Int) {
	if c.integer != nil {
		c.integer.low = min(c.integer.low, other.low)
		c.integer.high = max(c.integer.high, other.high)
	}
}
