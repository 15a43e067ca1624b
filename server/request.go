package server

import (
	"bytes"
	"encoding"
	"io"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

func badQuery(format string, args ...any) error {
	return client.Refusal(http.StatusBadRequest, "usage", format, args...)
}

// fromQuery returns a number from least to most, or the usual one if none is given.
func fromQuery(r *http.Request, name string, usual, least, most int) (int, error) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return usual, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		return 0, badQuery("%s is a whole number from %d to %d, not %.40q", name, least, most, text)
	}
	return n, nil
}

// fromPath returns a key or a digest. Nothing has a name that is neither.
func fromPath[T any, P interface {
	*T
	encoding.TextUnmarshaler
}](r *http.Request, name string) (value T, err error) {
	if P(&value).UnmarshalText([]byte(r.PathValue(name))) != nil {
		err = client.Refusal(http.StatusNotFound, "not_found", "there is no %s %.70q; one is 64 lower-case hex digits", name, r.PathValue(name))
	}
	return value, err
}

func withMatch(handle func(http.ResponseWriter, *http.Request, game.Digest) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		match, err := fromPath[game.Digest](r, "match")
		if err != nil {
			return err
		}
		return handle(w, r, match)
	}
}

// read decodes a body that is no kind of file, as strictly as if it were.
func read[T any](r io.Reader) (value T, err error) {
	text, err := jsonfile.Text(r, maxBodyBytes)
	if err == nil {
		err = jsonfile.Unmarshal(text, &value, jsonfile.Exact)
	}
	return value, err
}

// readBounded refuses a long list or object before decode allocates anything for it.
// What is not JSON at all it leaves for decode to explain.
func readBounded[T any](body []byte, most int, decode func(io.Reader) (T, error)) (value T, err error) {
	text, err := jsonfile.Text(bytes.NewReader(body), maxBodyBytes)
	if err != nil {
		return value, err
	}
	in := jsontext.NewDecoder(bytes.NewBuffer(text))
	for _, err := in.ReadToken(); err == nil; _, err = in.ReadToken() {
		if _, length := in.StackIndex(in.StackDepth()); length > int64(most) {
			return value, client.Refusal(http.StatusRequestEntityTooLarge, "too_large", "%.80q has over %d entries", in.StackPointer().Parent(), most)
		}
	}
	return decode(bytes.NewReader(text))
}
