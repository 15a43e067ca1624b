package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/wire"
)

// A connection carries events between a live match and its table on the server.
type connection struct {
	*player.Live
	relay player.Relay
	table *client.Table
	// latest is the server's last update, and recent are the actions since the player last signed.
	latest wire.Update
	recent []*game.Transition
	// posted is the first event of the last post, which the server must have published by the event numbered promised.
	posted   *wire.Event
	promised int
}

// connect receives all that a table has had. Unlike what follows, it fails if the server is away.
func connect(
	ctx context.Context, me player.Player, api *client.Client, relay player.Relay, accept func(wire.Offer) error,
) (*connection, error) {
	live, err := me.Follow(ctx, relay, accept)
	if err != nil {
		return nil, err
	}
	conn := &connection{Live: live, relay: relay, table: api.Table(relay.Table, relay.Pass)}
	update, err := conn.table.Read(ctx, 0)
	if err != nil {
		return nil, err
	}
	if err := conn.receive(ctx, update); err != nil {
		return nil, err
	}
	if conn.View() == nil {
		return nil, fmt.Errorf("%w: it counts %d events, and has sent %d", player.ErrRelay, update.Last, conn.After())
	}
	conn.forgetWhatWasSeen()
	return conn, nil
}

// forgetWhatWasSeen drops the actions up to the player's own last one.
func (conn *connection) forgetWhatWasSeen() {
	published := len(conn.Table().Match.Actions)
	for i, t := range slices.Backward(conn.recent) {
		// The dice of a roll came later, so the player has yet to see those.
		if t.Signed.Seat == conn.View().Seat && t.Signed.Nonce <= published && t.Signed.Kind != action.Timeout {
			if kind, _ := conn.View().Game.Kind(t.Signed.Kind); !kind.Rolls {
				i++
			}
			conn.recent = conn.recent[i:]
			return
		}
	}
}

func (conn *connection) receive(ctx context.Context, update wire.Update) error {
	if err := conn.Receive(ctx, update); err != nil {
		return err
	}
	conn.latest = update
	conn.noteRecent()
	return nil
}

func (conn *connection) act(ctx context.Context, typed game.Typed) error {
	if err := conn.Act(ctx, typed); err != nil {
		return err
	}
	conn.noteRecent()
	return nil
}

// noteRecent adds the view's new actions, in place of any that lost a race with them.
func (conn *connection) noteRecent() {
	view := conn.View()
	if view == nil {
		return
	}
	for _, t := range view.Recent {
		for len(conn.recent) > 0 && conn.recent[len(conn.recent)-1].Signed.Nonce >= t.Signed.Nonce {
			conn.recent = conn.recent[:len(conn.recent)-1]
		}
		conn.recent = append(conn.recent, t)
	}
}

// followUntil sends and receives until the server has all that the player has signed and isEnough
// holds, or else until the table closes. It calls isEnough only then, and that may act.
func (conn *connection) followUntil(ctx context.Context, isEnough func(*player.View) (bool, error)) error {
	isDone, err := conn.advance(ctx, isEnough)
	if isDone || err != nil {
		return err
	}
	for update, err := range conn.table.Updates(ctx, conn.After()) {
		if httpapi.HasCode(err, httpapi.CodeOutOfOrder) {
			return fmt.Errorf("%w: it has gone back to before its event %d", player.ErrRelay, conn.After())
		}
		if err != nil {
			return err
		}
		if err := conn.receive(ctx, update); err != nil {
			return err
		}
		isDone, err = conn.advance(ctx, isEnough)
		if isDone || err != nil {
			return err
		}
	}
	return fmt.Errorf("%w: it has ended the match's events without closing it", player.ErrRelay)
}

// advance does all that can be done without another update, and reports whether none is needed.
func (conn *connection) advance(ctx context.Context, isEnough func(*player.View) (bool, error)) (bool, error) {
	switch {
	case conn.View() == nil:
		return false, nil
	case conn.Table().Closing != nil:
		return true, nil
	case len(conn.Outbox()) == 0:
		if isDone, err := isEnough(conn.View()); isDone || err != nil {
			return isDone, err
		}
	}
	return false, conn.send(ctx)
}

// send posts what the player has signed, unless the server's answer to the last post is still on its way.
func (conn *connection) send(ctx context.Context) error {
	outbox := conn.Outbox()
	if len(outbox) == 0 || conn.After() < conn.promised {
		return nil
	}
	errWithheld := fmt.Errorf("%w: it has accepted what you signed, and not published it", player.ErrRelay)
	if conn.posted != nil && reflect.DeepEqual(outbox[0], *conn.posted) {
		return errWithheld
	}
	receipt, err := conn.table.Deliver(ctx, outbox)
	switch {
	case hasLostRace(err):
		conn.posted = nil
		conn.promised = conn.After() + 1 // The next event says what came first.
		return nil
	case err != nil:
		return err
	case receipt.Last <= conn.After():
		return errWithheld
	}
	conn.posted = &outbox[0]
	conn.promised = receipt.Last
	return nil
}

func hasLostRace(err error) bool {
	refusal, ok := errors.AsType[*client.Error](err)
	codes := []string{httpapi.CodeForkedHistory, httpapi.CodeOutOfOrder, httpapi.CodeTableClosed}
	return ok && slices.Contains(codes, refusal.Code)
}
