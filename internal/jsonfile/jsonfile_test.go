package jsonfile

import (
	"bytes"
	"errors"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type item struct {
	ID    int            `json:"id"`
	Note  string         `json:"note,omitzero"`
	Owner *int           `json:"owner"`
	Rest  map[string]int `json:",embed"`
}

type sample struct {
	Header
	Items []item `json:"items"`
}

var sampleFormat = Format{Name: "sample", Version: 2, MaxBytes: 1024}

const good = `{"format": "sample", "version": 2,
"items": [{"id": 1, "owner": null, "x": 3}]}`

func TestReadNamesTheFault(t *testing.T) {
	for _, c := range []struct{ old, replacement, want string }{
		{good, " \n", "the file is empty"},
		{`}]}`, ``, "the file is cut short"},
		{`}]}`, `}]} {}`, "line 2: not valid JSON"},
		{`}]}`, `}]}` + strings.Repeat(" ", 1024), "larger than the limit of 1.0 KiB"},
		{`"sample"`, `"other", "extra": 1`, `not a sample file: its format is "other"`},
		{`"format": "sample",`, ``, `it has no "format" field`},
		{`"version": 2`, `"version": 3`, "has version 3, and this release reads version 2"},
		{`"items"`, `"Items"`, `line 2 at /Items: unknown field "Items"`},
		{`"id": 1, `, ``, `line 2 at /items/0: missing field "id"`},
		{`"id": 1`, `"id": null`, "at /items/0/id: null is not a value here"},
		{`"x": 3`, `"x": null`, "at /items/0/x: null is not a value here"},
		{`"id": 1`, `"id": 1, "id": 2`, "duplicate"},
		{`"id": 1`, `"id": 1.5`, "at /items/0/id: expected a whole number"},
		{`"id": 1`, `"id": 18446744073709551617`, "expected a whole number"},
		{`"id": 1`, `"id": "1"`, "expected a whole number"},
		{`"x": 3`, `"a\nb": []`, `at /items/0/a\nb: expected a whole number`},
		{good, `[]`, "line 1: expected an object"},
	} {
		text := strings.Replace(good, c.old, c.replacement, 1)
		_, err := Read[sample](strings.NewReader(text), sampleFormat)
		if !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q as %.30q: got %v, want %q", c.old, c.replacement, err, c.want)
		}
	}
}

func TestReadAcceptsFilesAsEditorsSaveThem(t *testing.T) {
	want := &sample{Header: sampleFormat.Header(), Items: []item{{ID: 1, Rest: map[string]int{"x": 3}}}}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(good)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{good, "\ufeff" + good, strings.ReplaceAll(good, "\n", "\r\n"), utf16} {
		got, err := Read[sample](strings.NewReader(text), sampleFormat)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestHexHasOneSpelling(t *testing.T) {
	const valid = "0aff"
	for _, text := range []string{valid, "0AFF", "aff", "000aff", "0xff"} {
		if err := DecodeHex(make([]byte, 2), []byte(text)); (err == nil) != (text == valid) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(good))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read[sample](bytes.NewReader(data), sampleFormat)
		if err != nil {
			if !errors.Is(err, ErrMalformed) || strings.Contains(err.Error(), "\n") {
				t.Fatalf("not a one-line complaint about the file: %v", err)
			}
			return
		}
		text, err := Marshal(file)
		if err != nil {
			t.Fatal(err)
		}
		var again sample
		err = Unmarshal(text, &again, Exact)
		if err != nil || !reflect.DeepEqual(file, &again) {
			t.Fatalf("%q did not survive being written and read", data)
		}
	})
}
