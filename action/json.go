package action

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MaxListLength is the most numbers that a parameter can list.
const MaxListLength = 1024

// In a file, a signed action is one flat object. Its salt and its author stand among its
// parameters, and are told from them by type, since a game may use these names too.
const (
	saltName   = "salt"
	authorName = "author"
)

type signedJSON struct {
	Nonce            int              `json:"nonce"`
	Seat             int              `json:"seat"`
	Kind             string           `json:"kind"`
	Others           map[string]other `json:",embed"`
	EndTurn          bool             `json:"end_turn,omitzero"`
	Reveal           Reveal           `json:"reveal,omitzero"`
	Signature        Signature        `json:"signature"`
	Countersignature Countersignature `json:"countersignature,omitzero"`
	Commitment       Digest           `json:"commitment,omitzero"`
	Proof            Groth16          `json:"proof,omitzero"`
}

// JSONShape tells the reader of files which fields a signed action must have.
func (Signed) JSONShape() reflect.Type { return reflect.TypeFor[signedJSON]() }

// MarshalJSONTo writes the action as a match file holds it.
func (a Signed) MarshalJSONTo(out *jsontext.Encoder) error {
	others := map[string]other{}
	for name, number := range a.Params {
		others[name] = other{number: number}
	}
	for name, list := range a.Lists {
		others[name] = other{list: &list}
	}
	if a.Salt != (Digest{}) {
		others[saltName] = other{salt: &a.Salt}
	}
	if a.Author != nil {
		others[authorName] = other{author: a.Author}
	}
	return json.MarshalEncode(out, signedJSON{
		Nonce: a.Nonce, Seat: a.Seat, Kind: a.Kind, Others: others, EndTurn: a.EndTurn,
		Reveal: a.Reveal, Signature: a.Signature, Countersignature: a.Countersignature,
		Commitment: a.Commitment, Proof: a.Proof,
	})
}

// UnmarshalJSONFrom reads what MarshalJSONTo writes.
func (a *Signed) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	var read signedJSON
	if err := json.UnmarshalDecode(in, &read); err != nil {
		return err
	}
	*a = Signed{
		Nonce: read.Nonce, Action: Action{Seat: read.Seat, Kind: read.Kind, EndTurn: read.EndTurn},
		Reveal: read.Reveal, Signature: read.Signature, Countersignature: read.Countersignature,
		Commitment: read.Commitment, Proof: read.Proof,
	}
	for name, value := range read.Others {
		switch {
		case value.salt != nil:
			a.Salt = *value.salt
		case value.author != nil:
			a.Author = value.author
		case value.list != nil:
			a.Lists = with(a.Lists, name, *value.list)
		default:
			a.Params = with(a.Params, name, value.number)
		}
	}
	return nil
}

// with returns the map with one more entry, and makes the map if it is nil.
func with[Value any](entries map[string]Value, name string, value Value) map[string]Value {
	if entries == nil {
		entries = map[string]Value{}
	}
	entries[name] = value
	return entries
}

// An other is a list, a salt, an author, or else a number.
type other struct {
	list   *[]int
	salt   *Digest
	author *Author
	number int
}

func (o other) MarshalJSONTo(out *jsontext.Encoder) error {
	switch {
	case o.list != nil:
		return json.MarshalEncode(out, o.list)
	case o.salt != nil:
		return json.MarshalEncode(out, o.salt)
	case o.author != nil:
		return json.MarshalEncode(out, o.author)
	}
	return json.MarshalEncode(out, o.number)
}

func (o *other) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	kind := in.PeekKind()
	switch {
	case kind == '[':
		o.list = new([]int)
		return readList(in, o.list)
	case kind == '"' && in.StackPointer().LastToken() == saltName:
		return json.UnmarshalDecode(in, &o.salt)
	case kind == '{' && in.StackPointer().LastToken() == authorName:
		return json.UnmarshalDecode(in, &o.author)
	}
	return json.UnmarshalDecode(in, &o.number)
}

// readList reads whole numbers one by one, so that it refuses a long list early.
func readList(in *jsontext.Decoder, list *[]int) error {
	if _, err := in.ReadToken(); err != nil {
		return err
	}
	for in.PeekKind() != ']' {
		if len(*list) == MaxListLength {
			return fmt.Errorf("the list is over the limit of %d numbers", MaxListLength)
		}
		var item *int
		if err := json.UnmarshalDecode(in, &item); err != nil {
			return err
		}
		if item == nil {
			return errors.New("null is not a value here")
		}
		*list = append(*list, *item)
	}
	_, err := in.ReadToken()
	return err
}
