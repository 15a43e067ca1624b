package client

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"net/http"
	"time"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player/wire"
)

// silenceTime is how long a stream may say nothing before it is taken for dead. A server speaks every 15 seconds.
const silenceTime = 45 * time.Second

// postingTime is how long a post may go unanswered before it is sent again. A connection can die with no sign, and
// the player's clock runs meanwhile.
const postingTime = 10 * time.Second

// A Table is one live match on a server.
type Table struct {
	client *Client
	url    string
}

// Table returns a table as the holder of a pass sees it. A spectator's pass is "".
func (c *Client) Table(id wire.TableID, pass wire.Pass) *Table {
	withPass := *c
	withPass.Token = string(pass)
	return &Table{client: &withPass, url: c.route("tables", fmt.Sprintf("%x", id[:]))}
}

// Read returns all the events that there are now, after the first few.
func (t *Table) Read(ctx context.Context, after int) (wire.Update, error) {
	var events []wire.Event
	for {
		url := fmt.Sprintf("%s?after=%d", t.url, after+len(events))
		update, err := fetch(ctx, t.client, get(url), decode[wire.Update])
		if err != nil {
			return wire.Update{}, err
		}
		events = append(events, update.Events...)
		if len(update.Events) == 0 || after+len(events) >= update.Last {
			update.Events = events
			return update, nil
		}
	}
}

// Match returns the table's match file, without checking it.
func (t *Table) Match(ctx context.Context) (*game.Match, error) {
	return fetch(ctx, t.client, get(t.url+"/match"), game.ReadMatch)
}

// Post sends a player's events, once. To repeat it is harmless.
func (t *Table) Post(ctx context.Context, events []wire.Event) (wire.Receipt, error) {
	return exchange[wire.Receipt](ctx, t.client, http.MethodPost, t.url+"/events", wire.Post{Events: events})
}

// Deliver is [Table.Post], repeated for as long as the server is away.
func (t *Table) Deliver(ctx context.Context, events []wire.Event) (wire.Receipt, error) {
	return persist(ctx, t.client, func() (wire.Receipt, error) {
		posting, cancel := context.WithTimeout(ctx, postingTime)
		defer cancel()
		return t.Post(posting, events)
	})
}

// Updates yields what follows the first few events, as it happens, until the table closes. It connects again for as
// long as the server is away, and each connection starts with an update at once. An error is the last thing it yields.
func (t *Table) Updates(ctx context.Context, after int) iter.Seq2[wire.Update, error] {
	return func(yield func(wire.Update, error) bool) {
		isDone := false
		take := func(update wire.Update) bool {
			after += len(update.Events)
			isClosed := update.Stage.IsFinal() && after >= update.Last
			isDone = !yield(update, nil) || isClosed
			return !isDone
		}
		for !isDone {
			_, err := persist(ctx, t.client, func() (int, error) { return t.stream(ctx, after, take) })
			if err != nil {
				yield(wire.Update{}, err)
				return
			}
		}
	}
}

// stream follows one connection until take returns false or it breaks, and returns how many updates it had.
// To break is no error for a stream that had news or lasted a while, so one that worked is opened again at once.
func (t *Table) stream(ctx context.Context, after int, take func(wire.Update) bool) (updates int, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(silenceTime, cancel)
	defer silence.Stop()
	response, err := t.client.send(ctx, get(fmt.Sprintf("%s/events?after=%d", t.url, after)))
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()

	opened := time.Now()
	lines := bufio.NewScanner(response.Body)
	lines.Split(wholeLines)
	lines.Buffer(nil, maxAnswerBytes)
	for ; lines.Scan(); silence.Reset(silenceTime) {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if !isData {
			continue
		}
		update, err := decode[wire.Update](bytes.NewReader(data))
		if err != nil {
			return updates, err
		}
		updates++
		if !take(update) {
			return updates, nil
		}
	}
	if updates > 1 || (updates == 1 && time.Since(opened) > longestPause) {
		return updates, nil
	}
	return updates, fmt.Errorf("the stream of events broke off: %w", io.ErrUnexpectedEOF)
}

// wholeLines is [bufio.ScanLines], but drops a last line that was cut short.
func wholeLines(data []byte, _ bool) (advance int, line []byte, err error) {
	return bufio.ScanLines(data, false)
}
