// Package jsonfile reads and writes the JSON files that users keep and pass on.
//
// Declare a [Format], embed a [Header] in the file's struct, and call [Read] and
// [Marshal]. Reading is strict: an unknown, repeated, missing or null field is
// an error that names it, never a silent zero. A field is optional only if it
// is tagged omitzero, and may be null only if it is a pointer.
package jsonfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

// A Format is one kind of file.
type Format struct {
	Name    string // such as "turnfold-match"
	Version int
	// OldestVersion, if not 0, is the first of the earlier versions that are still read.
	// They must have the same fields.
	OldestVersion int
	MaxBytes      int64
}

// A Header opens every file, and says what it is.
type Header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Header returns what a file of this format starts with.
func (f Format) Header() Header { return Header{f.Name, f.Version} }

// versions names the versions that are read, for an error message.
func (f Format) versions() string {
	if f.OldestVersion == 0 {
		return fmt.Sprintf("version %d", f.Version)
	}
	return fmt.Sprintf("versions %d to %d", f.OldestVersion, f.Version)
}

// Read decodes a file of format f into a T, which embeds a [Header].
func Read[T any](r io.Reader, f Format) (*T, error) {
	text, err := Text(r, f.MaxBytes)
	if err != nil {
		return nil, err
	}
	file := new(T)
	err = Unmarshal(text, file, Exact)
	// The header is judged first: to hear that a file is of another kind is
	// more use than to hear of its first unknown field.
	found, headerErr := headerOf(text)
	switch {
	case headerErr != nil && err != nil:
	case found.Format == "":
		err = Malformed("not a %s file: it has no \"format\" field", f.Name)
	case found.Format != f.Name:
		err = Malformed("not a %s file: its format is %.40q", f.Name, found.Format)
	case found.Version < cmp.Or(f.OldestVersion, f.Version) || found.Version > f.Version:
		err = Malformed("this %s file has version %d, and this release reads %s", f.Name, found.Version, f.versions())
	}
	if err != nil {
		return nil, err
	}
	return file, nil
}

// FormatOf returns the name in a file's header, or "" if it has none.
func FormatOf(text []byte) string {
	header, _ := headerOf(text) // whoever reads the file will say what is wrong with it
	return header.Format
}

// headerOf passes over the other fields. Decoding into a Header would copy their names,
// which in a junk file can be most of it.
func headerOf(text []byte) (header Header, err error) {
	in := jsontext.NewDecoder(bytes.NewBuffer(text), keepNoNames)
	if in.PeekKind() != '{' {
		return header, Malformed("the file is not a JSON object")
	}
	_, err = in.ReadToken()
	for err == nil && in.PeekKind() != '}' {
		var name jsontext.Value
		name, err = in.ReadValue()
		switch {
		case err != nil:
		case string(name) == `"format"`:
			err = json.UnmarshalDecode(in, &header.Format)
		case string(name) == `"version"`:
			err = json.UnmarshalDecode(in, &header.Version)
		default:
			err = in.SkipValue()
		}
	}
	return header, err
}

// Text reads at most maxBytes as UTF-8, or as what a byte order mark declares.
func Text(r io.Reader, maxBytes int64) ([]byte, error) {
	limited := &io.LimitedReader{R: r, N: maxBytes + 1}
	text, err := io.ReadAll(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	if limited.N == 0 {
		return nil, Malformed("the file is larger than the limit of %s", humanize.IBytes(uint64(maxBytes)))
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, Malformed("the file is empty")
	}
	return text, nil
}

// Marshal encodes v for people to read, the same way every time.
func Marshal[T any](v T) ([]byte, error) {
	text, err := json.Marshal(v, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(text, '\n'), err
}
