package jsonfile

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Two bytes of JSON can decode to hundreds, so a small file could exhaust memory. Checking a
// file's shape builds no values, and these limits are applied then to what decoding would build.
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

// newDecoder returns a decoder for a pass that comes before these limits, or applies them.
// It allows repeated names, since it would have to remember every name to find one. The
// decoding that follows still refuses them.
func newDecoder(text []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
}

// memoryAllowedFor returns how many bytes the values decoded from a text may take.
func memoryAllowedFor(text []byte) int64 { return spareBytes + bytesPerTextByte*int64(len(text)) }

// countMemory notes that decoding would take so many more bytes, and fails if that is too many.
func (c *shapeChecker) countMemory(size uintptr) error {
	c.memoryLeft -= int64(size)
	if c.memoryLeft < 0 {
		return c.fault("there are too many values for a file of this size")
	}
	return nil
}

func (c *shapeChecker) checkList(element reflect.Type) error {
	length := 0
	return c.eachMember(']', func() error {
		length++
		if length > maxListLength {
			return c.fault("the list is over the limit of %d entries", maxListLength)
		}
		if err := c.countMemory(element.Size()); err != nil {
			return err
		}
		return c.check(element)
	})
}

// checkMapEntry checks the nth of the fields that an object's type does not list.
func (c *shapeChecker) checkMapEntry(o object, n int) error {
	limit := maxMapLength
	if len(o.fields) > 0 {
		limit = maxExtraFields
	}
	if n > limit {
		return c.fault("the object is over the limit of %d fields", limit)
	}
	if err := c.countMemory(mapEntryBytes + o.others.Size()); err != nil {
		return err
	}
	return c.check(o.others)
}

// readName reads the name of a field. The white space before it counts towards its length.
func (c *shapeChecker) readName() (jsontext.Token, error) {
	start := c.in.InputOffset()
	name, err := c.in.ReadToken()
	if err != nil {
		return name, err
	}
	if c.in.InputOffset()-start > maxNameBytes {
		tooLong := fmt.Errorf("a field's name is over the limit of %d KiB", maxNameBytes>>10)
		return name, &json.SemanticError{ByteOffset: start, Err: tooLong}
	}
	return name, nil
}

// skip passes over a value. The objects around it have had openFields fields so far.
func (c *shapeChecker) skip(openFields int) error {
	switch c.in.PeekKind() {
	case '[':
		return c.eachMember(']', func() error { return c.skip(openFields) })
	case '{':
		return c.eachMember('}', func() error {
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
