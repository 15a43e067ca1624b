package arith

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"sync"
)

// A cell is one number in a record.
type cell struct {
	name    string
	value   *Value
	integer *Int // nil unless the cell is an Int, which then holds value
	width   int  // 0 for a Value, or an Int with no tag
}

// cells lists a record's numbers. It first gives the record its own copy of each
// slice, so that writing to a cell changes no other record. If name is empty, the
// cells have no names either, which is quicker.
func cells[T any](record *T, name string) []cell {
	return appendCells(nil, reflect.ValueOf(record).Elem(), name, 0)
}

// appendCells adds the numbers in v to list. The width is that of the nearest tag.
func appendCells(list []cell, v reflect.Value, name string, width int) []cell {
	pointer := pointerTo(v)
	switch p := pointer.(type) {
	case *Value:
		return append(list, cell{name: name, value: p})
	case *Bool:
		return append(list, cell{name: name, value: &p.value, width: 1})
	case *Int:
		return append(list, cell{name: name, value: &p.value, integer: p, width: width})
	case *Sized:
		return append(list, cell{name: p.Name, value: &p.Int.value, integer: &p.Int, width: p.Bits})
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
			list = appendCells(list, v.Index(i), itemName(name, i), width)
		}
	case reflect.Struct:
		for _, f := range fieldsOf(v.Type()) {
			list = appendCells(list, v.Field(f.index), fieldName(name, f), cmp.Or(f.width, width))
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
	width int // from its tag, or 0 if it has none, or badWidth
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
		width, _ := strconv.Atoi(tag)
		if tag != "" && width == 0 {
			width = badWidth
		}
		fields = append(fields, field{index: f.Index[0], name: f.Name, width: width})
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
	if c.integer != nil && !c.integer.fits(c.width) {
		s.requireWidth(*c.value, c.width, c.name)
		c.boundByWidth()
	}
}

// boundByWidth gives an Int the bounds of its width, which must have been checked.
func (c cell) boundByWidth() {
	if c.integer != nil {
		c.integer.low = 0
		c.integer.high = 1<<c.width - 1
	}
}

// widenBounds makes an Int's bounds include other's, for when it may take that value.
func (c cell) widenBounds(other *Int) {
	if c.integer != nil {
		c.integer.low = min(c.integer.low, other.low)
		c.integer.high = max(c.integer.high, other.high)
	}
}
