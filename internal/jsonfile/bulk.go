package jsonfile

import (
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Two bytes of JSON can decode to hundreds. So while the shape of a file is checked,
// which builds nothing, these limits weigh what decoding it would build.
const (
	// maxListLength is a little over the most actions of a match, the longest list of any format.
	maxListLength = 1 << 17
	// maxMapLength is more results than fit the largest file that lists them by match.
	maxMapLength = 1 << 20
	// maxExtraFields is for an object that also has fields of its own, such as an action.
	maxExtraFields = 1 << 12
	// maxOpenFields bounds the names that the decoder holds, in order to find one that is
	// repeated, inside a value that it only passes over.
	maxOpenFields = 1 << 17
	// maxNameBytes keeps an error's JSON pointer small, since that is copied many times.
	maxNameBytes = 64 << 10

	// A file may decode to spareBytes, and bytesPerTextByte for each byte of its own.
	// The longest match and the largest tournament take well under that.
	spareBytes       = 64 << 20
	bytesPerTextByte = 2
	// mapEntryBytes is about what a name costs in a map.
	mapEntryBytes = 32
)

// keepNoNames is for a pass that comes before these limits, or applies them. The
// decoding that follows still refuses a repeated name.
var keepNoNames = jsontext.AllowDuplicateNames(true)

// A budget is how many more bytes a file's decoded values may take.
type budget int64

func budgetFor(text []byte) *budget { return new(budget(spareBytes + bytesPerTextByte*len(text))) }

func (c shapeChecker) spend(bytes uintptr) error {
	*c.budget -= budget(bytes)
	if *c.budget < 0 {
		return c.fault("there are too many values for a file of this size")
	}
	return nil
}

func (c shapeChecker) checkList(element reflect.Type) error {
	length := 0
	return c.each(']', func() error {
		length++
		if length > maxListLength {
			return c.fault("the list is over the limit of %d entries", maxListLength)
		}
		if err := c.spend(element.Size()); err != nil {
			return err
		}
		return c.check(element)
	})
}

// checkMapEntry checks the nth of the fields that an object's type does not list.
func (c shapeChecker) checkMapEntry(o object, n int) error {
	limit := maxMapLength
	if len(o.fields) > 0 {
		limit = maxExtraFields
	}
	if n > limit {
		return c.fault("the object is over the limit of %d fields", limit)
	}
	if err := c.spend(mapEntryBytes + o.others.Size()); err != nil {
		return err
	}
	return c.check(o.others)
}

// readName reads the name of a field, which it counts with the space before it.
func (c shapeChecker) readName() (jsontext.Token, error) {
	start := c.in.InputOffset()
	name, err := c.in.ReadToken()
	if err == nil && c.in.InputOffset()-start > maxNameBytes {
		tooLong := fmt.Errorf("a field's name is over the limit of %d KiB", maxNameBytes>>10)
		return name, &json.SemanticError{ByteOffset: start, Err: tooLong}
	}
	return name, err
}

// skip passes over a value that lies within objects of openFields fields so far.
func (c shapeChecker) skip(openFields int) error {
	switch c.in.PeekKind() {
	case '[':
		return c.each(']', func() error { return c.skip(openFields) })
	case '{':
		return c.each('}', func() error {
			openFields++
			if openFields > maxOpenFields {
				return c.fault("the object is over the limit of %d fields", maxOpenFields)
			}
			if _, err := c.readName(); err != nil {
				return err
			}
			return c.skip(openFields)
		})
	}
	return c.in.SkipValue()
}
