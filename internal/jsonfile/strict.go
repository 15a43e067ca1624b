package jsonfile

import (
	"bytes"
	"encoding"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Names says how closely a file must spell the names of fields.
type Names bool

const (
	Exact   Names = false // for files that programs write
	AnyCase Names = true  // for files that people type, where 3.0 is 3 and null leaves out an optional field
)

func (n Names) options() json.Options {
	if n == Exact {
		return json.MatchCaseInsensitiveNames(false)
	}
	return json.JoinOptions(json.MatchCaseInsensitiveNames(true), json.WithUnmarshalers(json.UnmarshalFromFunc(wholeNumber)))
}

// wholeNumber reads 3.0 as 3, as many exporters write it. It leaves other tokens to
// the decoder's own rules.
func wholeNumber(in *jsontext.Decoder, n *int) error {
	if in.PeekKind() != '0' {
		return errors.ErrUnsupported
	}
	number, err := in.ReadValue()
	if err != nil {
		return err
	}
	whole, fraction, _ := strings.Cut(string(number), ".")
	*n, err = strconv.Atoi(whole)
	if err != nil || strings.Trim(fraction, "0") != "" {
		return errors.New("expected a whole number in range")
	}
	return nil
}

// Unmarshal strictly decodes one JSON value into v.
func Unmarshal[T any](text []byte, v *T, names Names) error {
	// The shape comes first, so that a long list of {} is refused before it
	// has become a long list of large structs.
	in := jsontext.NewDecoder(bytes.NewBuffer(text), keepNoNames)
	c := shapeChecker{in, names, map[reflect.Type]object{}, budgetFor(text)}
	err := c.check(reflect.TypeFor[T]())
	if err == nil {
		err = json.Unmarshal(text, v, json.RejectUnknownMembers(true), names.options())
	}
	if err != nil {
		return explain(text, err)
	}
	return nil
}

// A shapeChecker finds what the decoder lets pass: missing fields and nulls.
type shapeChecker struct {
	in      *jsontext.Decoder
	names   Names
	objects map[reflect.Type]object
	budget  *budget
}

// An object lists the fields of a struct, with those of embedded structs.
type object struct {
	fields []field
	others reflect.Type // the type of fields not listed, if any are allowed
}

type field struct {
	name     string
	typ      reflect.Type
	optional bool
}

func (c shapeChecker) check(t reflect.Type) error {
	switch kind := c.in.PeekKind(); {
	case kind == 'n' && t.Kind() != reflect.Pointer:
		if err := c.in.SkipValue(); err != nil {
			return err
		}
		return c.fault("null is not a value here")
	case t.Kind() == reflect.Pointer && kind != 'n':
		return c.check(t.Elem())
	case decodesItself(t):
	case kind == '{' && t.Kind() == reflect.Struct:
		if _, ok := c.objects[t]; !ok {
			c.objects[t] = describe(t)
		}
		return c.checkObject(c.objects[t])
	case kind == '{' && t.Kind() == reflect.Map:
		return c.checkObject(object{others: t.Elem()})
	case kind == '[' && (t.Kind() == reflect.Slice || t.Kind() == reflect.Array):
		return c.checkList(t.Elem())
	}
	return c.skip(0)
}

func (c shapeChecker) checkObject(o object) error {
	seen := make([]bool, len(o.fields))
	others := 0
	err := c.each('}', func() error {
		token, err := c.readName()
		if err != nil {
			return err
		}
		name := token.String()
		i := slices.IndexFunc(o.fields, func(f field) bool {
			return f.name == name || c.names == AnyCase && strings.EqualFold(f.name, name)
		})
		switch {
		case i >= 0 && o.fields[i].optional && c.names == AnyCase && c.in.PeekKind() == 'n':
			return c.in.SkipValue()
		case i >= 0:
			seen[i] = true
			return c.check(o.fields[i].typ)
		case o.others != nil:
			others++
			return c.checkMapEntry(o, others)
		}
		return c.fault("unknown field %.40q", name)
	})
	for i, f := range o.fields {
		if err == nil && !seen[i] && !f.optional {
			err = c.fault("missing field %q", f.name)
		}
	}
	return err
}

// each reads an object or array, and calls member until the closing token.
func (c shapeChecker) each(closing jsontext.Kind, member func() error) error {
	_, err := c.in.ReadToken()
	for err == nil && c.in.PeekKind() != closing {
		err = member()
	}
	if err == nil {
		_, err = c.in.ReadToken()
	}
	return err
}

func (c shapeChecker) fault(format string, args ...any) error {
	return &json.SemanticError{ByteOffset: c.in.InputOffset(), JSONPointer: c.in.StackPointer(), Err: fmt.Errorf(format, args...)}
}

// Fields returns the names of a struct's fields in JSON.
func Fields[T any]() (names []string) {
	for _, f := range describe(reflect.TypeFor[T]()).fields {
		names = append(names, f.name)
	}
	return names
}

func describe(t reflect.Type) (o object) {
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		embedded := f.Anonymous && name == "" || strings.Contains(options, "embed")
		switch {
		case embedded && f.Type.Kind() == reflect.Struct:
			inner := describe(f.Type)
			o.fields = append(o.fields, inner.fields...)
			if inner.others != nil {
				o.others = inner.others
			}
		case embedded && f.Type.Kind() == reflect.Map:
			o.others = f.Type.Elem()
		case f.IsExported() && name != "-":
			if name == "" {
				name = f.Name
			}
			o.fields = append(o.fields, field{name, f.Type, strings.Contains(options, "omitzero")})
		}
	}
	return o
}

func decodesItself(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) ||
		p.Implements(reflect.TypeFor[json.Unmarshaler]()) ||
		p.Implements(reflect.TypeFor[json.UnmarshalerFrom]())
}

// explain restates a decoder's error in one line, without Go's type names.
func explain(text []byte, err error) error {
	var offset int64
	var pointer jsontext.Pointer
	if e, ok := errors.AsType[*json.SemanticError](err); ok {
		offset = e.ByteOffset
		pointer = e.JSONPointer
		err = e.Err
		expected := expectation(e.GoType)
		switch {
		case e.JSONKind == '"' && (expected == aNumber || expected == aTruthValue):
			err = fmt.Errorf("expected %s, not text in quotes", expected)
		case e.Err == nil || len(e.JSONValue) > 0 && e.JSONKind == '0':
			err = fmt.Errorf("expected %s", expected)
		}
	} else if e, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = e.ByteOffset
		pointer = e.JSONPointer
		err = fmt.Errorf("not valid JSON: %w", e.Err)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return Malformed("the file is cut short")
	}
	line := 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n"))
	return malformed{placed{line, strings.Trim(fmt.Sprintf("%.80q", pointer), `"`), err}}
}

// placed is a fault at a line, if not 0, and at a JSON pointer, if not "".
type placed struct {
	line    int
	pointer string
	cause   error
}

func (p placed) Error() string {
	var place []string
	if p.line > 0 {
		place = append(place, fmt.Sprint("line ", p.line))
	}
	if p.pointer != "" {
		place = append(place, "at "+p.pointer)
	}
	if place == nil {
		return p.cause.Error()
	}
	return fmt.Sprintf("%s: %v", strings.Join(place, " "), p.cause)
}

// Unplaced drops the line from an error of [Unmarshal], for text that is only a
// part of what the user wrote.
func Unplaced(err error) error {
	if p, ok := errors.AsType[placed](err); ok {
		p.line = 0
		return malformed{p}
	}
	return err
}

// People often put these two kinds of value in quotes.
const (
	aNumber     = "a whole number in range"
	aTruthValue = "true or false"
)

func expectation(t reflect.Type) string {
	switch {
	case t == nil:
		return "another kind of value"
	case t.Kind() == reflect.String || reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return "a string"
	case t.Kind() == reflect.Bool:
		return aTruthValue
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return "a list"
	case t.Kind() == reflect.Struct || t.Kind() == reflect.Map:
		return "an object"
	}
	return aNumber
}
