package arith

import (
	"errors"
	"math/big"
	"reflect"
)

var errNotPacked = errors.New("the elements are not those of a packed record")

// Unpack undoes [Pack] outside a circuit: it gives record the numbers that these elements
// hold. It fails unless the record then packs to just those elements.
func Unpack[T any](record *T, packed []Value) error { return unpack(cells(record, ""), packed) }

// UnpackFields undoes [PackFields], as [Unpack] does [Pack].
func UnpackFields[T any](record *T, packed [][]Value) error {
	v := reflect.ValueOf(record).Elem()
	if len(packed) != v.NumField() {
		return errNotPacked
	}
	lists := make([][]cell, v.NumField())
	for _, f := range fieldsOf(v.Type()) {
		lists[f.index] = appendCells(nil, v.Field(f.index), "", f.storage)
	}
	for i, list := range lists {
		if err := unpack(list, packed[i]); err != nil {
			return err
		}
	}
	return nil
}

func unpack(list []cell, packed []Value) error {
	var numbers []cell
	for _, c := range list {
		if c.storedWidth() > 0 {
			numbers = append(numbers, c)
			continue
		}
		if len(packed) == 0 {
			return errNotPacked
		}
		*c.value = packed[0]
		packed = packed[1:]
	}
	for _, word := range packed {
		left, isWhole := unpackWord(numbers, word)
		if !isWhole {
			return errNotPacked
		}
		numbers = left
	}
	if len(numbers) > 0 {
		return errNotPacked
	}
	return nil
}

// unpackWord fills as many of the numbers as share one word, and returns the others. The
// word is whole if it holds at least one, and no bit beyond them.
func unpackWord(numbers []cell, word Value) (left []cell, isWhole bool) {
	rest := word.Element().Big()
	used := 0
	for len(numbers) > 0 && used+numbers[0].width <= WordBits {
		c := numbers[0]
		stored := new(big.Int)
		rest.QuoRem(rest, powersOfTwo[c.width].Element().Big(), stored)
		*c.value = Const(c.least() + int(stored.Int64())).value
		c.boundByWidth()
		used += c.width
		numbers = numbers[1:]
	}
	return numbers, used > 0 && rest.Sign() == 0
}
