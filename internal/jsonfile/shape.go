package jsonfile

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The decoder names a kind of token by a character. Brackets stand for themselves.
const (
	nullKind   jsontext.Kind = 'n'
	numberKind jsontext.Kind = '0'
	stringKind jsontext.Kind = '"'
)

// A shapeChecker walks a text beside the type that it is to be decoded into. It finds what
// the decoder lets pass: missing fields, nulls, and more values than limits.go allows.
type shapeChecker struct {
	in    *jsontext.Decoder
	names Names
	// objects has the structs that have been described so far.
	objects map[reflect.Type]object
	// shapes has the shape of each shaped type that has been met so far.
	shapes map[reflect.Type]reflect.Type
	// memoryLeft is how many more bytes the decoded values may take.
	memoryLeft int64
}

// A shaped is a type that decodes itself by way of another, whose shape is checked for it.
type shaped interface {
	JSONShape() reflect.Type
}

func checkShape(text []byte, t reflect.Type, names Names) error {
	c := &shapeChecker{
		in:         newDecoder(text),
		names:      names,
		objects:    make(map[reflect.Type]object),
		shapes:     make(map[reflect.Type]reflect.Type),
		memoryLeft: memoryAllowedFor(text),
	}
	return c.check(t)
}

// check reads the next value. One of the wrong kind is skipped, and left for the decoder to refuse.
func (c *shapeChecker) check(t reflect.Type) error {
	kind := c.in.PeekKind()
	switch {
	case kind == nullKind:
		return c.checkNull(t)
	case t.Kind() == reflect.Pointer:
		return c.check(t.Elem())
	case implements[shaped](t):
		return c.check(c.shapeOf(t))
	case decodesItself(t):
		return c.skip(0)
	case kind == '{' && t.Kind() == reflect.Struct:
		return c.checkObject(c.objectFor(t))
	case kind == '{' && t.Kind() == reflect.Map:
		return c.checkObject(object{others: t.Elem()})
	case kind == '[' && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array):
		return c.checkList(t.Elem())
	}
	return c.skip(0)
}

func (c *shapeChecker) checkNull(t reflect.Type) error {
	if err := c.in.SkipValue(); err != nil {
		return err
	}
	if t.Kind() != reflect.Pointer {
		return c.fault("null is not a value here")
	}
	return nil
}

func (c *shapeChecker) shapeOf(t reflect.Type) reflect.Type {
	if c.shapes[t] == nil {
		c.shapes[t] = reflect.New(t).Interface().(shaped).JSONShape()
	}
	return c.shapes[t]
}

func (c *shapeChecker) objectFor(t reflect.Type) object {
	o, isDescribed := c.objects[t]
	if !isDescribed {
		o = describe(t)
		c.objects[t] = o
	}
	return o
}

func (c *shapeChecker) checkObject(o object) error {
	seen := make([]bool, len(o.fields))
	others := 0
	err := c.eachMember('}', func() error {
		token, err := c.readName()
		if err != nil {
			return err
		}
		name := token.String()
		i := slices.IndexFunc(o.fields, func(f field) bool { return c.names.match(f.name, name) })
		switch {
		case i >= 0:
			seen[i] = true
			return c.checkField(o.fields[i])
		case o.others != nil:
			others++
			return c.checkMapEntry(o, others)
		}
		return c.fault("unknown field %.40q", name)
	})
	if err != nil {
		return err
	}
	for i, f := range o.fields {
		if !seen[i] && !f.optional {
			return c.fault("missing field %q", f.name)
		}
	}
	return nil
}

func (c *shapeChecker) checkField(f field) error {
	isLeftOut := c.names == AnyCase && f.optional && c.in.PeekKind() == nullKind
	if isLeftOut {
		return c.in.SkipValue()
	}
	return c.check(f.typ)
}

// eachMember reads an object or a list, and calls readMember until the closing bracket.
func (c *shapeChecker) eachMember(closing jsontext.Kind, readMember func() error) error {
	if _, err := c.in.ReadToken(); err != nil {
		return err
	}
	for c.in.PeekKind() != closing {
		if err := readMember(); err != nil {
			return err
		}
	}
	_, err := c.in.ReadToken()
	return err
}

// fault returns an error like the decoder's own, at the place that has been read up to.
func (c *shapeChecker) fault(format string, args ...any) error {
	return &json.SemanticError{
		ByteOffset:  c.in.InputOffset(),
		JSONPointer: c.in.StackPointer(),
		Err:         fmt.Errorf(format, args...),
	}
}
