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
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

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
func (f Format) Header() Header { return Header{Format: f.Name, Version: f.Version} }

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
	decodeErr := Unmarshal(text, file, Exact)
	header, headerErr := headerOf(text)
	if headerErr != nil && decodeErr != nil {
		return nil, decodeErr // The text is broken, and this error says where.
	}
	// A wrong header is reported before any other fault. It is more use to hear that a file
	// is of another kind than to hear of its first unknown field.
	if err := f.checkHeader(header); err != nil {
		return nil, err
	}
	if decodeErr != nil {
		return nil, decodeErr
	}
	return file, nil
}

func (f Format) checkHeader(h Header) error {
	oldest := cmp.Or(f.OldestVersion, f.Version)
	switch {
	case h.Format == "":
		return Malformed(`not a %s file: it has no "format" field`, f.Name)
	case h.Format != f.Name:
		return Malformed("not a %s file: its format is %.40q", f.Name, h.Format)
	case h.Version < oldest || h.Version > f.Version:
		return Malformed("this %s file has version %d, and this release reads %s", f.Name, h.Version, f.versions())
	}
	return nil
}

// FormatOf returns the name in a file's header, or "" if it has none.
func FormatOf(text []byte) string {
	header, _ := headerOf(text) // Whoever reads the file will say what is wrong with it.
	return header.Format
}

// headerOf skips the other fields. Decoding into a Header would copy their names, which in
// a junk file can be most of it. With an error, it returns as much as it had read.
func headerOf(text []byte) (Header, error) {
	var header Header
	in := newDecoder(text)
	if in.PeekKind() != '{' {
		return header, Malformed("the file is not a JSON object")
	}
	if _, err := in.ReadToken(); err != nil {
		return header, err
	}
	for in.PeekKind() != '}' {
		if err := header.readField(in); err != nil {
			return header, err
		}
	}
	return header, nil
}

// readField reads the next field of an object, and keeps it if it is part of the header.
func (h *Header) readField(in *jsontext.Decoder) error {
	name, err := in.ReadValue()
	if err != nil {
		return err
	}
	switch string(name) {
	case `"format"`:
		return json.UnmarshalDecode(in, &h.Format)
	case `"version"`:
		return json.UnmarshalDecode(in, &h.Version)
	}
	return in.SkipValue()
}

// Text reads a file of at most maxBytes, and returns it as UTF-8. The file may be in UTF-16,
// if it starts with a byte order mark.
func Text(r io.Reader, maxBytes int64) ([]byte, error) {
	limited := &io.LimitedReader{R: r, N: maxBytes + 1}
	asUTF8 := transform.NewReader(limited, unicode.BOMOverride(transform.Nop))
	text, err := io.ReadAll(asUTF8)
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
