package server

import (
	"bytes"
	"encoding"
	"io"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// An intParam is a whole number in a request's query.
type intParam struct {
	name string
	// usual is its value if the request gives none.
	usual       int
	least, most int
}

func (p intParam) read(r *http.Request) (int, error) {
	text := r.URL.Query().Get(p.name)
	if text == "" {
		return p.usual, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < p.least || n > p.most {
		const message = "%s is a whole number from %d to %d, not %.40q"
		return 0, httpapi.Errorf(httpapi.CodeUsage, message, p.name, p.least, p.most, text)
	}
	return n, nil
}

// readPath decodes a key or a digest in a request's path. A malformed one names nothing, and so gives 404.
func readPath(r *http.Request, name string, value encoding.TextUnmarshaler) error {
	text := r.PathValue(name)
	if err := value.UnmarshalText([]byte(text)); err != nil {
		return httpapi.Errorf(httpapi.CodeNotFound, "there is no %s %.70q; one is 64 lower-case hex digits", name, text)
	}
	return nil
}

// withMatch gives a handler the match in its route's path.
func withMatch(handle func(http.ResponseWriter, *http.Request, game.Digest) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		var match game.Digest
		if err := readPath(r, "match", &match); err != nil {
			return err
		}
		return handle(w, r, match)
	}
}

// readJSON decodes a body that is not one of our file formats, as strictly as if it were.
func readJSON[T any](r io.Reader) (T, error) {
	var value T
	text, err := jsonfile.Text(r, maxBodyBytes)
	if err != nil {
		return value, err
	}
	err = jsonfile.Unmarshal(text, &value, jsonfile.Exact)
	return value, err
}

// readBounded refuses a long list or object before decode allocates anything for it.
func readBounded[T any](body []byte, maxEntries int, decode func(io.Reader) (T, error)) (T, error) {
	var none T
	text, err := jsonfile.Text(bytes.NewReader(body), maxBodyBytes)
	if err != nil {
		return none, err
	}
	if err := checkLengths(text, maxEntries); err != nil {
		return none, err
	}
	return decode(bytes.NewReader(text))
}

// checkLengths reads as far as a text is JSON. It leaves any fault in that for the decoder to explain.
func checkLengths(text []byte, maxEntries int) error {
	in := jsontext.NewDecoder(bytes.NewBuffer(text))
	hasToken := func() bool {
		_, err := in.ReadToken()
		return err == nil
	}
	for hasToken() {
		if _, length := in.StackIndex(in.StackDepth()); length > int64(maxEntries) {
			list := in.StackPointer().Parent()
			return httpapi.Errorf(httpapi.CodeTooLarge, "%.80q has over %d entries", list, maxEntries)
		}
	}
	return nil
}
