package game

import (
	"crypto/rand"
	"io"
	"math/big"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/rules"
)

var requestFormat = jsonfile.Format{Name: "turnfold-request", Version: 1, MaxBytes: 256 << 10}

// A Request is an open action on its way from its author to the seat that puts it in the match.
type Request struct {
	Match  Digest                    `json:"match"`
	Kind   string                    `json:"kind"`
	Params map[string]jsontext.Value `json:"params"`
	Author action.Author             `json:"author"`
}

// NewRequest signs an open action, legal or not. Any position of the match will do. Its serial
// number is random, so two requests for the same thing are two actions.
func (p *Position) NewRequest(a action.Action, author action.Signer) (*Request, error) {
	if err := p.requireOpen(a); err != nil {
		return nil, err
	}
	serial, err := rand.Int(rand.Reader, big.NewInt(action.MaxSerial))
	if err != nil {
		return nil, err
	}
	a, err = p.SignOpen(a, author, int(serial.Int64()))
	if err != nil {
		return nil, err
	}
	return &Request{Match: p.Match(), Kind: a.Kind, Params: Spell(p.game, a).Fields, Author: *a.Author}, nil
}

// Requested returns what a request asks of the awaited seat, if its author signed it for this
// match. It does not ask whether the action is legal.
func (p *Position) Requested(r *Request) (action.Action, error) {
	if r.Match != p.Match() {
		return action.Action{}, p.reject(rules.BadSignature, "it was signed for another match")
	}
	a, err := p.Parse(Typed{Seat: p.Awaited(), Kind: r.Kind, Fields: r.Params})
	if err != nil {
		return action.Action{}, err
	}
	if err := p.requireOpen(a); err != nil {
		return action.Action{}, err
	}
	a.Author = new(r.Author)
	return a, p.CheckAuthor(a)
}

func (p *Position) requireOpen(a action.Action) error {
	if !p.kindOf(a).Open {
		return p.reject(rules.BadAction, a.Kind+" is not an open action")
	}
	return nil
}

type requestFile struct {
	jsonfile.Header
	Request
}

// ReadRequest decodes a request's file. Only [Position.Requested] checks what it says.
func ReadRequest(r io.Reader) (*Request, error) {
	file, err := jsonfile.Read[requestFile](r, requestFormat)
	if err != nil {
		return nil, err
	}
	return &file.Request, nil
}

// Marshal returns the request's file.
func (r *Request) Marshal() ([]byte, error) {
	return jsonfile.Marshal(requestFile{Header: requestFormat.Header(), Request: *r})
}
