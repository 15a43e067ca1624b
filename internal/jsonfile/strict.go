package jsonfile

import (
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Names says how closely a file must spell the names of fields.
type Names bool

const (
	// Exact is for files that programs write.
	Exact Names = false
	// AnyCase is for files that people type. It also reads 3.0 as 3, and takes null for an
	// optional field that is left out.
	AnyCase Names = true
)

func (n Names) options() json.Options {
	if n == Exact {
		return json.MatchCaseInsensitiveNames(false)
	}
	wholeNumbers := json.WithUnmarshalers(json.UnmarshalFromFunc(wholeNumber))
	return json.JoinOptions(json.MatchCaseInsensitiveNames(true), wholeNumbers)
}

func (n Names) match(declared, found string) bool {
	if n == AnyCase {
		return strings.EqualFold(declared, found)
	}
	return declared == found
}

// wholeNumber reads 3.0 as 3, as many exporters write it. It leaves other tokens to
// the decoder's own rules.
func wholeNumber(in *jsontext.Decoder, n *int) error {
	if in.PeekKind() != numberKind {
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
	// The shape is checked first, so that a long list of {} is refused before it has become
	// a long list of large structs.
	if err := checkShape(text, reflect.TypeFor[T](), names); err != nil {
		return explain(text, err)
	}
	if err := json.Unmarshal(text, v, json.RejectUnknownMembers(true), names.options()); err != nil {
		return explain(text, err)
	}
	return nil
}
