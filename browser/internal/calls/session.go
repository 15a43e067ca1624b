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
	// drawn is the latest view. Its legal actions are slow to find, and the relay's echo of an action changes none.
	drawn   *view
	drawnAt moment
	// stage and failure are from the relay's latest update. They are only shown.
	stage   wire.Stage
	failure string
}

// A report answers a call that may have changed the match.
type report struct {
	// After is the number of the last event received, and Outbox is what the relay has yet to publish.
	After    int          `json:"after"`
	Outbox   []wire.Event `json:"outbox"`
	IsClosed bool         `json:"closed"`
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
	return s.report(), nil
}

func (s *session) act(ctx context.Context, typed game.Typed) (report, error) {
	v, err := s.begun()
	if err != nil {
		return report{}, err
	}
	if err := s.live.Act(ctx, inWords(v.Game, typed)); err != nil {
		return report{}, err
	}
	return s.report(), nil
}

func (s *session) report() report {
	if v := s.live.View(); v != nil {
		s.past.add(v.Recent)
	}
	return report{After: s.live.After(), Outbox: s.live.Outbox(), IsClosed: s.live.Table().Closing != nil}
}

// view is a call of its own, so that an action can be on its way while it is drawn. It is nil while the relay has more
// events to send.
func (s *session) view(context.Context, nothing) (*liveView, error) {
	v := s.live.View()
	if v == nil {
		return nil, nil
	}
	if now := momentOf(v); s.drawn == nil || now != s.drawnAt {
		drawn, err := viewOf(v, s.past)
		if err != nil {
			return nil, err
		}
		s.drawn = &drawn
		s.drawnAt = now
	}
	table := s.live.Table()
	shown := &liveView{view: *s.drawn, Competition: table.Offer.Competition, Result: s.result(table.Closing)}
	for _, occupant := range table.Offer.Seats {
		shown.Names = append(shown.Names, occupant.Name)
	}
	if blocked := s.live.Blocked(); blocked != nil {
		shown.Blocked = blocked.Error()
	}
	return shown, nil
}

// A moment is all on which one party's views of a match depend.
type moment struct {
	state     game.Digest
	awaited   player.Wait
	hasChosen bool
	secret    string
}

func momentOf(v *player.View) moment {
	now := moment{hasChosen: v.Chosen() != nil, secret: string(v.Party().Secret)}
	if v.Position != nil {
		now.state = v.Position.Digest()
	}
	if awaited := v.Awaited(); awaited != nil {
		now.awaited = *awaited
	}
	return now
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
