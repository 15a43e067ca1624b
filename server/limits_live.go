package server

import (
	"context"
	"net/http"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/turnfold/turnfold/client/httpapi"
)

// DefaultMaxLive is how many live matches a server hosts at once, unless it is told otherwise.
const DefaultMaxLive = 1000

const (
	maxLiveBodyBytes = 1 << 20
	// maxLiveRequests is how many players' posts may be in hand. Most of them are waiting for the disk.
	maxLiveRequests = 1024
	// maxStreams is for each kind, so that spectators cannot crowd players out.
	maxStreams = 10_000
	// streamsPerRate is how many streams a client may hold, for each request that it may make in a second.
	streamsPerRate = 10
	// leastSeatsOfClient lets a few players share an address, however small the server is.
	leastSeatsOfClient = 8
	// signupPause is the least wait that a client with too many sign-ups is asked for.
	signupPause = time.Minute
)

// withLiveBody is withBody for the small posts of live play, which must not wait behind uploads and replays.
func (l *limits) withLiveBody(handle func(http.ResponseWriter, *http.Request, []byte) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		body, release, err := l.readBody(w, r, maxLiveBodyBytes)
		if err != nil {
			return err
		}
		defer release()
		if !l.live.TryAcquire(1) {
			return errBusy
		}
		defer l.live.Release(1)
		return handle(w, r, body)
	}
}

// admitSignup refuses a client that has signed up its share of keys.
func (l *limits) admitSignup(w http.ResponseWriter, r *http.Request) error {
	if l.signupRate == 0 {
		return nil
	}
	interval := time.Hour / time.Duration(l.signupRate)
	if bucketOf(l.signups, l.subscriber(r), rate.Every(interval), l.signupRate).Allow() {
		return nil
	}
	w.Header().Set("Retry-After", strconv.Itoa(int(max(interval, signupPause).Seconds())))
	return httpapi.Errorf(httpapi.CodeRateLimited, "a client may sign up %d players an hour", l.signupRate)
}

// seatsOfClient leaves half of the tables to other clients. A server that limits no client's rate has no limit.
func (s *Server) seatsOfClient() int {
	if s.Rate == 0 {
		return 0
	}
	return max(s.relay.MaxTables/2, leastSeatsOfClient)
}

// A streamKind says whom a request that stays open serves.
type streamKind int

const (
	asPlayer streamKind = iota
	asSpectator
	streamKinds
)

// streams counts the requests that stay open. The zero value has none.
type streams struct {
	mu       sync.Mutex
	byKind   [streamKinds]int
	byClient map[netip.Addr]int
}

// add counts a stream, unless that would pass a limit. A client may hold any number if perClient is 0.
func (s *streams) add(client netip.Addr, kind streamKind, perClient int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if perClient > 0 && s.byClient[client] >= perClient {
		return httpapi.Errorf(httpapi.CodeRateLimited, "a client may hold %d streams", perClient)
	}
	if s.byKind[kind] >= maxStreams {
		return errBusy
	}
	if s.byClient == nil {
		s.byClient = map[netip.Addr]int{}
	}
	s.byKind[kind]++
	s.byClient[client]++
	return nil
}

func (s *streams) remove(client netip.Addr, kind streamKind) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byKind[kind]--
	s.byClient[client]--
	if s.byClient[client] == 0 {
		delete(s.byClient, client)
	}
}

func (s *streams) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byKind[asPlayer] + s.byKind[asSpectator]
}

// startStream admits a request that stays open. Its context also ends when the server starts to stop, which would
// otherwise wait for it. If it succeeds, the caller must call end.
func (s *Server) startStream(r *http.Request, kind streamKind) (ctx context.Context, end func(), err error) {
	client := s.limits.subscriber(r)
	if err := s.limits.streams.add(client, kind, streamsPerRate*s.Rate); err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(r.Context())
	stopWatching := context.AfterFunc(s.stopping, cancel)
	end = func() {
		stopWatching()
		cancel()
		s.limits.streams.remove(client, kind)
	}
	return ctx, end, nil
}
