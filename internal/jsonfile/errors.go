package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrMalformed matches every error that is the file's fault, not the machine's.
var ErrMalformed = errors.New("malformed file")

// Malformed is like [fmt.Errorf] for an error that matches [ErrMalformed].
func Malformed(format string, args ...any) error {
	return malformed{fmt.Errorf(format, args...)}
}

type malformed struct{ error }

func (malformed) Is(target error) bool { return target == ErrMalformed }
func (m malformed) Unwrap() error      { return m.error }

// A placedError says where in a text the fault is.
type placedError struct {
	// line is counted from 1, and is 0 if it is not to be shown.
	line int
	// pointer is a JSON pointer, which is "" for the whole text.
	pointer string
	cause   error
}

func (p placedError) Error() string {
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
	p, isPlaced := errors.AsType[placedError](err)
	if !isPlaced {
		return err
	}
	p.line = 0
	return malformed{p}
}

// explain restates a decoder's error in one line, without Go's type names.
func explain(text []byte, err error) error {
	offset, pointer, cause := takeApart(err)
	if errors.Is(cause, io.ErrUnexpectedEOF) {
		return Malformed("the file is cut short")
	}
	textBefore := text[:min(offset, int64(len(text)))]
	line := 1 + bytes.Count(textBefore, []byte("\n"))
	// The pointer holds names from the file, so it is escaped and cut to length.
	safePointer := strings.Trim(fmt.Sprintf("%.80q", pointer), `"`)
	return malformed{placedError{line: line, pointer: safePointer, cause: cause}}
}

// takeApart returns where a decoder's error is, and what it is in plain words.
func takeApart(err error) (offset int64, pointer jsontext.Pointer, cause error) {
	if e, isSemantic := errors.AsType[*json.SemanticError](err); isSemantic {
		return e.ByteOffset, e.JSONPointer, semanticCause(e)
	}
	if e, isSyntactic := errors.AsType[*jsontext.SyntacticError](err); isSyntactic {
		return e.ByteOffset, e.JSONPointer, fmt.Errorf("not valid JSON: %w", e.Err)
	}
	return 0, "", err
}

func semanticCause(e *json.SemanticError) error {
	expected := expectation(e.GoType)
	isWrongKind := e.Err == nil
	isBadNumber := e.JSONKind == numberKind && len(e.JSONValue) > 0
	switch {
	case e.JSONKind == stringKind && (expected == aNumber || expected == aTruthValue):
		return fmt.Errorf("expected %s, not text in quotes", expected)
	case isWrongKind || isBadNumber:
		return fmt.Errorf("expected %s", expected)
	}
	return e.Err
}

// People often put these two kinds of value in quotes.
const (
	aNumber     = "a whole number in range"
	aTruthValue = "true or false"
)

// expectation says what kind of JSON value decodes into a type.
func expectation(t reflect.Type) string {
	switch {
	case t == nil:
		return "another kind of value"
	case t.Kind() == reflect.String || isText(t):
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
