package jsonfile

import (
	"cmp"
	"encoding"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
)

// An object lists the JSON fields of a struct, with those of its embedded structs.
type object struct {
	fields []field
	// others is the type of the fields that are not listed, or nil if none are allowed.
	others reflect.Type
}

type field struct {
	name     string
	typ      reflect.Type
	optional bool
}

// Fields returns the names of a struct's fields in JSON.
func Fields[T any]() []string {
	var names []string
	for _, f := range describe(reflect.TypeFor[T]()).fields {
		names = append(names, f.name)
	}
	return names
}

// describe reads the tags of a struct.
func describe(t reflect.Type) object {
	var o object
	for f := range t.Fields() {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		isEmbedded := (f.Anonymous && name == "") || strings.Contains(options, "embed")
		switch {
		case isEmbedded && f.Type.Kind() == reflect.Struct:
			embedded := describe(f.Type)
			o.fields = append(o.fields, embedded.fields...)
			if embedded.others != nil {
				o.others = embedded.others
			}
		case isEmbedded && f.Type.Kind() == reflect.Map:
			o.others = f.Type.Elem()
		case f.IsExported() && name != "-":
			isOptional := strings.Contains(options, "omitzero")
			o.fields = append(o.fields, field{name: cmp.Or(name, f.Name), typ: f.Type, optional: isOptional})
		}
	}
	return o
}

// decodesItself reports whether a type has a method that takes the place of the decoder.
func decodesItself(t reflect.Type) bool {
	return isText(t) || implements[json.Unmarshaler](t) || implements[json.UnmarshalerFrom](t)
}

// isText reports whether a type decodes itself from a JSON string.
func isText(t reflect.Type) bool { return implements[encoding.TextUnmarshaler](t) }

func implements[Interface any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[Interface]())
}
