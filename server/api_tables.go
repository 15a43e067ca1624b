package server

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/server/internal/relay"
)

const (
	// keepAliveTime is how often a quiet stream says something, so that both ends and any proxy know that it lives.
	keepAliveTime = 15 * time.Second
	// pushTime is how long a client may take to receive one update.
	pushTime = 30 * time.Second
	// eventsPerRequest are read from the store in about the time that an upload takes.
	eventsPerRequest = 256
)

var afterParam = intParam{name: "after", most: math.MaxInt32}

// A visit is the table in a request's path, and the player whose pass the request has, or nil.
type visit struct {
	table  *relay.Table
	player *action.PublicKey
}

func (s *Server) visit(r *http.Request) (visit, error) {
	var id wire.TableID
	text := r.PathValue("table")
	if err := id.UnmarshalText([]byte(text)); err != nil {
		return visit{}, httpapi.Errorf(httpapi.CodeNotFound, "there is no table %.70q; one is 32 hex digits", text)
	}
	table, loaded, err := s.relay.Table(id)
	if err != nil {
		return visit{}, err
	}
	s.limits.charge(r, loaded/eventsPerRequest)
	// A browser's EventSource cannot send a header.
	pass := cmp.Or(bearerToken(r), r.URL.Query().Get("pass"))
	player, err := s.passes.Holder(table.Competition(), wire.Pass(pass))
	return visit{table: table, player: player}, err
}

// withViewer gives a handler a table that the client may read.
func (s *Server) withViewer(handle func(http.ResponseWriter, *http.Request, visit) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		v, err := s.visit(r)
		if err != nil {
			return err
		}
		if err := v.table.CheckViewer(v.player); err != nil {
			return err
		}
		w.Header().Set("Cache-Control", "no-store")
		return handle(w, r, v)
	}
}

func (s *Server) postEvents(w http.ResponseWriter, r *http.Request, body []byte) error {
	v, err := s.visit(r)
	if err != nil {
		return err
	}
	if err := checkLengths(body, action.MaxListLength); err != nil {
		return err
	}
	post, err := readJSON[wire.Post](bytes.NewReader(body))
	if err != nil {
		return err
	}
	s.limits.chargeReplay(r, len(post.Events))
	receipt, err := v.table.Post(post.Events, v.player)
	return replyOK(w, receipt, err)
}

func readTable(w http.ResponseWriter, r *http.Request, v visit) error {
	after, err := afterParam.read(r)
	if err != nil {
		return err
	}
	update, _, err := v.table.Update(after)
	return replyOK(w, update, err)
}

func (s *Server) tableMatch(w http.ResponseWriter, r *http.Request, v visit) error {
	match := v.table.Match()
	s.limits.charge(r, len(match.Actions)/eventsPerRequest)
	file, err := match.Marshal()
	if err != nil {
		return err
	}
	download(w, r.PathValue("table")+".match.json", jsonType, string(file))
	return nil
}

// streamTable pushes a table's updates as server-sent events. A slow client holds up nobody, and costs no buffer,
// since each stream reads the table from its own place.
func (s *Server) streamTable(w http.ResponseWriter, r *http.Request, v visit) error {
	after, err := resumingPoint(r)
	if err != nil {
		return err
	}
	update, changed, err := v.table.Update(after)
	if err != nil {
		return err
	}
	kind := asSpectator
	if v.table.SeatOf(v.player) >= 0 {
		kind = asPlayer
	}
	ctx, end, err := s.startStream(r, kind)
	if err != nil {
		return err
	}
	defer end()

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // Otherwise nginx holds events back.
	for {
		after += len(update.Events)
		isSent := pushUpdate(w, after, update)
		isCaughtUp := after == update.Last
		if !isSent || (isCaughtUp && update.Stage.IsFinal()) {
			return nil
		}
		if isCaughtUp && !awaitChange(w, changed, ctx.Done()) {
			return nil
		}
		update, changed, _ = v.table.Update(after) // A table never has fewer events than it has sent.
	}
}

// resumingPoint prefers the header, since a browser that connects again repeats its first URL.
func resumingPoint(r *http.Request) (int, error) {
	text := r.Header.Get("Last-Event-ID")
	if text == "" {
		return afterParam.read(r)
	}
	after, err := strconv.Atoi(text)
	if err != nil || after < 0 {
		return 0, httpapi.Errorf(httpapi.CodeUsage, "Last-Event-ID is the number of an event, not %.40q", text)
	}
	return after, nil
}

// awaitChange keeps a stream alive, and reports whether the table changed before the stream ended.
func awaitChange(w http.ResponseWriter, changed, ended <-chan struct{}) bool {
	for {
		select {
		case <-changed:
			return true
		case <-ended:
			return false
		case <-time.After(keepAliveTime):
			if isSent := push(w, []byte(":\n\n")); !isSent {
				return false
			}
		}
	}
}

// pushUpdate also asks a browser to connect again quickly, since its player's clock may be running.
func pushUpdate(w http.ResponseWriter, last int, update wire.Update) (isSent bool) {
	text, err := json.Marshal(update)
	return err == nil && push(w, fmt.Appendf(nil, "retry: 1000\nid: %d\ndata: %s\n\n", last, text))
}

func push(w http.ResponseWriter, text []byte) (isSent bool) {
	control := http.NewResponseController(w)
	// Over HTTP/2 a deadline ends the stream even between writes, so it must outlast the next silence.
	_ = control.SetWriteDeadline(time.Now().Add(keepAliveTime + pushTime))
	_, err := w.Write(text)
	return err == nil && control.Flush() == nil
}
