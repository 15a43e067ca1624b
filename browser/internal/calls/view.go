package calls

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/scene"
	"github.com/turnfold/turnfold/rules"
)

// The types here are those of turnfold.d.ts, which describes their fields.

type gameName struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	Seats   int    `json:"seats"`
}

func nameOf(g *rules.Game) gameName {
	return gameName{Name: g.Name, Version: g.Version, Seats: g.Seats}
}

type view struct {
	Game    gameName           `json:"game"`
	Players []action.PublicKey `json:"players"`
	Seat    int                `json:"seat"`
	Actions int                `json:"actions"`
	Awaited *player.Wait       `json:"awaited,omitzero"`
	ID      *game.Digest       `json:"id,omitzero"`
	Board   *board             `json:"board,omitzero"`
	Secret  string             `json:"secret,omitzero"`
	Choices []choice           `json:"choices"`
	Log     []logEntry         `json:"log"`
}

type board struct {
	State   jsontext.Value `json:"state"`
	Text    string         `json:"text"`
	Scene   *scene.Scene   `json:"scene"`
	Outcome game.Outcome   `json:"outcome"`
	Reason  string         `json:"reason,omitzero"`
}

type choice struct {
	Action shownAction `json:"action"`
	Note   string      `json:"note,omitzero"`
}

type logEntry struct {
	Number int    `json:"number"`
	Seat   int    `json:"seat"`
	Text   string `json:"text"`
}

// maxLog keeps the cost of a view from growing with its match.
const maxLog = 200

// A history is what a view shows of the actions that led to it.
type history struct {
	log  []logEntry
	last *game.Transition
}

// add takes later actions. They replace any with the same numbers, which have lost a race with them.
func (h *history) add(transitions []*game.Transition) {
	for _, t := range transitions[max(0, len(transitions)-maxLog):] {
		h.dropFrom(t.Signed.Nonce)
		h.log = append(h.log, logEntry{Number: t.Signed.Nonce, Seat: t.Signed.Seat, Text: t.Narrate()})
		h.last = t
	}
	h.log = h.log[max(0, len(h.log)-maxLog):]
}

func (h *history) dropFrom(number int) {
	for len(h.log) > 0 && h.log[len(h.log)-1].Number >= number {
		h.log = h.log[:len(h.log)-1]
	}
}

func viewOf(v *player.View, past history) (view, error) {
	shown := view{
		Game:    nameOf(v.Game),
		Players: v.Players(),
		Seat:    v.Seat,
		Actions: len(v.Match.Actions),
		Awaited: v.Awaited(),
		Log:     past.log,
	}
	if v.Position == nil {
		return shown, nil
	}
	shown.ID = new(v.Position.Match())
	for _, legal := range v.Choices() {
		// To resign is no choice of move, and a page has a place of its own for it.
		if legal.Kind != action.Resign {
			shown.Choices = append(shown.Choices, choice{Action: inNumbers(legal.Action), Note: legal.Note})
		}
	}
	own, err := v.Position.DrawSecret(v.Seat, v.Party())
	if err != nil {
		return view{}, err
	}
	shown.Board, err = boardOf(v.Position, past.last, own)
	if err != nil {
		return view{}, err
	}
	shown.Secret, err = v.Secret()
	return shown, err
}

// boardOf shows a position. The last action and the picture for the owner of a secret may be nil.
func boardOf(p *game.Position, last *game.Transition, own *rules.Picture) (*board, error) {
	state, err := p.View()
	if err != nil {
		return nil, err
	}
	pictures := scene.Pictures{Now: p.Draw(), Own: own}
	// A game in real time shows what happens as it happens, and needs no trail of it.
	isSteered := pictures.Now != nil && pictures.Now.Steering != nil
	if last != nil && last.After.Digest() == p.Digest() && !isSteered {
		pictures.Before = last.Before.Draw()
		pictures.Action = last.Draw()
	}
	return &board{
		State:   state,
		Text:    p.Describe(),
		Scene:   scene.New(p.Game(), pictures),
		Outcome: p.Outcome(),
		Reason:  p.Reason(),
	}, nil
}
