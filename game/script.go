package game

import (
	"context"
	"crypto/rand"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

// A Script is a match as a person writes it: with names for keys, no signatures,
// and every seat's secrets.
type Script struct {
	Game    string         `json:"game"`
	Context string         `json:"context,omitzero"`
	Referee string         `json:"referee,omitzero"`
	Players []string       `json:"players"`
	Setup   jsontext.Value `json:"setup,omitzero"`
	Actions []Typed        `json:"actions"`
}

// ReadScript decodes a script, in which letter case matters only in the context.
func ReadScript(r io.Reader) (*Script, error) {
	text, err := jsonfile.Text(r, MaxMatchBytes)
	if err != nil {
		return nil, err
	}
	s := new(Script)
	if err := jsonfile.Unmarshal(text, s, jsonfile.AnyCase); err != nil {
		if format := jsonfile.FormatOf(text); format != "" {
			return nil, jsonfile.Malformed("not a script: its format is %.40q", format)
		}
		return nil, err
	}
	err = checkLength(len(s.Actions))
	return s, err
}

// defaultReferee rolls with the player of a solo script that names no referee.
const defaultReferee = "referee"

// Start agrees the script's match, with fresh dice, between the signers that
// identity gives for its names. The keys are as in [Seating].
func (s *Script) Start(
	ctx context.Context, games Games, keys ProvingKeys, identity func(name string) (action.Signer, error),
) (*Hotseat, error) {
	g, err := games.Latest(s.Game)
	if err != nil {
		return nil, err
	}
	if len(s.Players) != g.Seats {
		return nil, wrongSeats(g, len(s.Players))
	}
	seating := Seating{Game: g, Options: s.Setup, Context: s.Context, Authors: identity, Keys: keys}
	for _, name := range s.Players {
		player, err := identity(name)
		if err != nil {
			return nil, err
		}
		seating.Players = append(seating.Players, player)
	}
	referee := s.Referee
	if referee == "" && g.RefereeRolls() {
		referee = defaultReferee
	}
	if referee != "" {
		seating.Referee, err = identity(referee)
		if err != nil {
			return nil, err
		}
	}
	return NewHotseat(ctx, seating, rand.Reader)
}

// PlayTyped plays actions as a person wrote them, up to the first that is illegal.
//
// A person writes each simultaneous move once, in seat order. It is sealed there, and
// revealed as soon as all have been.
func (h *Hotseat) PlayTyped(ctx context.Context, actions ...Typed) error {
	for _, typed := range actions {
		a, err := h.Position.Parse(typed)
		if err != nil {
			return err
		}
		for isDue := true; isDue; a, isDue = h.DueReveal() {
			if _, err := h.Play(ctx, a); err != nil {
				return err
			}
		}
	}
	return nil
}
