package server

import (
	"errors"
	"io"
	"net/http"
	"net/netip"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/turnfold/turnfold/client"
)

// Limits on one request.
const (
	maxHeaderBytes = 16 << 10
	maxBodyBytes   = 4 << 20
	maxFolds       = 128 // in an upload
	// maxListed is the longest list in an upload, such as that of its matches.
	maxListed = 1024
)

// Limits on all requests together.
const (
	maxBufferedBytes = 256 << 20
	maxWaiting       = 256 // for a turn at costly work
	turnsPerCore     = 4   // enough that a wait for the disk leaves no core idle
	maxClients       = 1 << 16
	burstSeconds     = 4
)

type limits struct {
	rate    int
	proxies []netip.Prefix
	clients *lru.Cache[netip.Addr, *rate.Limiter]

	buffered, waiting, working *semaphore.Weighted
}

func newLimits(perSecond int, proxies []netip.Prefix) (*limits, error) {
	clients, err := lru.New[netip.Addr, *rate.Limiter](maxClients)
	return &limits{
		rate: perSecond, proxies: proxies, clients: clients,
		buffered: semaphore.NewWeighted(maxBufferedBytes),
		waiting:  semaphore.NewWeighted(maxWaiting),
		working:  semaphore.NewWeighted(int64(turnsPerCore * runtime.GOMAXPROCS(0))),
	}, err
}

// client returns who sent a request. Each proxy adds its own peer to the end of
// X-Forwarded-For, so all before the last stranger there is that stranger's word.
func (l *limits) client(r *http.Request) netip.Addr {
	addr := parseAddr(r.RemoteAddr)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		earlier := parseAddr(strings.TrimSpace(hop))
		if !earlier.IsValid() || !slices.ContainsFunc(l.proxies, func(p netip.Prefix) bool { return p.Contains(addr) }) {
			break
		}
		addr = earlier
	}
	return addr
}

func parseAddr(text string) netip.Addr {
	addr, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text) // what is neither is the invalid address
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone("")
}

func (l *limits) bucket(r *http.Request) *rate.Limiter {
	addr := l.client(r)
	if addr.Is6() {
		addr = netip.PrefixFrom(addr, 64).Masked().Addr() // one subscriber has all of these
	}
	bucket, ok := l.clients.Get(addr)
	if !ok {
		bucket = rate.NewLimiter(rate.Limit(l.rate), burstSeconds*l.rate)
		if earlier, ok, _ := l.clients.PeekOrAdd(addr, bucket); ok {
			return earlier
		}
	}
	return bucket
}

func (l *limits) admit(r *http.Request) error {
	if l.rate > 0 && !l.bucket(r).Allow() {
		return client.Refusal(http.StatusTooManyRequests, "rate_limited", "a client may make %d requests a second", l.rate)
	}
	return nil
}

// charge counts a costly request as so many more, against those that follow it.
func (l *limits) charge(r *http.Request, requests int) {
	if l.rate > 0 {
		l.bucket(r).ReserveN(time.Now(), min(requests, burstSeconds*l.rate))
	}
}

var errBusy = client.Refusal(http.StatusTooManyRequests, "busy", "the server has all the work that it can take")

// takeTurn waits until few enough others are at costly work, so that reads stay quick.
func (l *limits) takeTurn(r *http.Request) (done func(), err error) {
	if !l.waiting.TryAcquire(1) {
		return nil, errBusy
	}
	defer l.waiting.Release(1)
	if l.working.Acquire(r.Context(), 1) != nil {
		return nil, errBusy
	}
	return func() { l.working.Release(1) }, nil
}

// withBody reads a request's body, and then takes a turn to handle it. A slow sender
// so holds no turn, and no more memory than it has sent.
func (l *limits) withBody(handle func(http.ResponseWriter, *http.Request, []byte) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		tooLarge := client.Refusal(http.StatusRequestEntityTooLarge, "too_large", "a body is at most %s", humanize.IBytes(maxBodyBytes))
		if r.ContentLength > maxBodyBytes {
			return tooLarge
		}
		counted := &countedBody{Reader: http.MaxBytesReader(w, r.Body, maxBodyBytes), budget: l.buffered}
		defer func() { l.buffered.Release(counted.held) }()
		body, err := io.ReadAll(counted)
		switch _, isTooLarge := errors.AsType[*http.MaxBytesError](err); {
		case isTooLarge:
			return tooLarge
		case errors.Is(err, errBusy):
			return err
		case errors.Is(err, os.ErrDeadlineExceeded):
			return client.Refusal(http.StatusRequestTimeout, "timeout", "a request must arrive within %v", readTime)
		case err != nil:
			return client.Refusal(http.StatusBadRequest, "bad_file", "the body is cut short")
		}
		done, err := l.takeTurn(r)
		if err != nil {
			return err
		}
		defer done()
		return handle(w, r, body)
	}
}

type countedBody struct {
	io.Reader
	budget *semaphore.Weighted
	held   int64
}

func (c *countedBody) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if !c.budget.TryAcquire(int64(n)) {
		return 0, errBusy
	}
	c.held += int64(n)
	return n, err
}
