package calls

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"fmt"
	"math/rand/v2"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules"
)

// A session is one party's side of one live match.
type session struct {
	me    player.Player
	table wire.TableID
	live  *player.Live
	past  history
	// stage and failure are from the relay's latest update. They are only shown.
	stage   wire.Stage
	failure string
}

// A report answers a call that may have changed the match.
type report struct {
	// After is the number of the last event received, and Outbox is what the relay has yet to publish.
	After  int          `json:"after"`
	Outbox []wire.Event `json:"outbox"`
	// View is nil while the relay has more events to send.
	View     *liveView `json:"view,omitzero"`
	IsClosed bool      `json:"closed"`
}

type liveView struct {
	view
	Competition string   `json:"competition"`
	Names       []string `json:"names"`
	Result      *result  `json:"result,omitzero"`
	Blocked     string   `json:"blocked,omitzero"`
}

type result struct {
	State   wire.Stage `json:"state"`
	Message string     `json:"message,omitzero"`
	Late    *int       `json:"late,omitzero"`
}

func (s *session) receive(ctx context.Context, update wire.Update) (report, error) {
	if err := s.live.Receive(ctx, update); err != nil {
		return report{}, err
	}
	s.stage = update.Stage
	s.failure = update.Failure
	return s.report()
}

func (s *session) act(ctx context.Context, typed game.Typed) (report, error) {
	v, err := s.begun()
	if err != nil {
		return report{}, err
	}
	if err := s.live.Act(ctx, inWords(v.Game, typed)); err != nil {
		return report{}, err
	}
	return s.report()
}

func (s *session) report() (report, error) {
	table := s.live.Table()
	r := report{After: s.live.After(), Outbox: s.live.Outbox(), IsClosed: table.Closing != nil}
	v := s.live.View()
	if v == nil {
		return r, nil
	}
	s.past.add(v.Recent)
	shown, err := viewOf(v, s.past)
	if err != nil {
		return report{}, err
	}
	r.View = &liveView{view: shown, Competition: table.Offer.Competition, Result: s.result(table.Closing)}
	for _, occupant := range table.Offer.Seats {
		r.View.Names = append(r.View.Names, occupant.Name)
	}
	if blocked := s.live.Blocked(); blocked != nil {
		r.View.Blocked = blocked.Error()
	}
	return r, nil
}

func (s *session) result(closing *wire.Closing) *result {
	if closing != nil {
		return &result{State: closing.Stage, Message: cmp.Or(closing.Reason, s.failure), Late: closing.Late}
	}
	if s.stage == wire.Proving {
		return &result{State: wire.Proving, Message: s.failure}
	}
	return nil
}

// begun returns the latest view, once it has a position.
func (s *session) begun() (*player.View, error) {
	v := s.live.View()
	if v == nil || v.Position == nil {
		return nil, fmt.Errorf("%w: the match has not begun", player.ErrWaiting)
	}
	return v, nil
}

// seated is begun for a call that no spectator can make.
func (s *session) seated() (*player.View, error) {
	v, err := s.begun()
	if err == nil && v.Seat == player.NoSeat {
		return nil, fmt.Errorf("%w: you are only watching it", player.ErrNoSeat)
	}
	return v, err
}

// preview goes on from all that the party has signed, whether or not the relay has it yet.
func (s *session) preview(_ context.Context, typed game.Typed) (*board, error) {
	v, err := s.seated()
	if err != nil {
		return nil, err
	}
	typed.Seat = v.Seat
	a, err := v.Position.Parse(inWords(v.Game, typed))
	if err != nil {
		return nil, err
	}
	party := v.Party()
	if kind, _ := v.Game.Kind(a.Kind); kind.Secret == rules.Hides {
		party.Secret = a.Secret
	}
	t, err := v.Position.Preview(a, party)
	if err != nil {
		return nil, err
	}
	own, err := t.After.DrawSecret(v.Seat, party)
	if err != nil {
		return nil, err
	}
	return boardOf(t.After, t, own)
}

// draft shows the board with a secret that the party has yet to hide.
func (s *session) draft(_ context.Context, secret jsontext.Value) (*board, error) {
	v, err := s.seated()
	if err != nil {
		return nil, err
	}
	own, err := v.Position.DrawDraft(v.Seat, secret)
	if err != nil {
		return nil, err
	}
	return boardOf(v.Position, nil, own)
}

// randomSecret is null for a game that cannot make one.
func (s *session) randomSecret(context.Context, nothing) (jsontext.Value, error) {
	v, err := s.seated()
	if err != nil {
		return nil, err
	}
	var seed [32]byte
	cryptorand.Read(seed[:])
	return v.Game.RandomSecret(rand.New(rand.NewChaCha8(seed))), nil
}

func (s *session) file(context.Context, nothing) (string, error) {
	v, err := s.begun()
	if err != nil {
		return "", err
	}
	file, err := v.Match.Marshal()
	return string(file), err
}

func (s *session) handOver(ctx context.Context, _ nothing) (string, error) {
	if _, err := s.seated(); err != nil {
		return "", err
	}
	file, err := s.me.HandOver(ctx, s.table)
	return string(file), err
}
