package server

import (
	"errors"
	"io"
	"net/http"
	"net/netip"
	"os"

	"github.com/dustin/go-humanize"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/turnfold/turnfold/client/httpapi"
)

// Limits on one request.
const (
	maxHeaderBytes = 16 << 10
	maxBodyBytes   = 4 << 20
	maxFolds       = 128 // in an upload, where a merged proof counts as one
	// maxSpans allows an upload two for each match. One merged proof could name any number.
	maxSpans = 2 * maxListed
	// maxListed is the longest list in an upload, such as that of its matches.
	maxListed = 1024
)

// Limits on all requests together. Costly work is anything with a body, and a replay for a page.
const (
	maxBufferedBytes = 256 << 20
	// maxWaiting is how many requests may wait to do costly work.
	maxWaiting = 256
	// workingPerCore is enough that a wait for the disk leaves no core idle.
	workingPerCore = 4
)

var errBusy = httpapi.Errorf(httpapi.CodeBusy, "the server has all the work that it can take")

func longBody(maxBytes int64) error {
	return httpapi.Errorf(httpapi.CodeTooLarge, "a body is at most %s", humanize.IBytes(uint64(maxBytes)))
}

// limits keep any client, and all of them together, from using up the server.
type limits struct {
	// rate is how many requests a client may make each second, or 0 for any number.
	rate    int
	proxies []netip.Prefix
	clients *lru.Cache[netip.Addr, *rate.Limiter]
	// signupRate is how many players a client may sign up each hour, or 0 for any number.
	signupRate int
	signups    *lru.Cache[netip.Addr, *rate.Limiter]
	streams    streams

	buffered *semaphore.Weighted // bytes of bodies
	waiting  *semaphore.Weighted // requests that wait to do costly work
	working  *semaphore.Weighted // requests that are doing it
	live     *semaphore.Weighted // posts of live play
}

func newLimits(config Config) (*limits, error) {
	clients, err := lru.New[netip.Addr, *rate.Limiter](maxClients)
	if err != nil {
		return nil, err
	}
	signups, err := lru.New[netip.Addr, *rate.Limiter](maxClients)
	if err != nil {
		return nil, err
	}
	return &limits{
		rate:       config.Rate,
		proxies:    config.Proxies,
		clients:    clients,
		signupRate: config.SignupRate,
		signups:    signups,
		live:       semaphore.NewWeighted(maxLiveRequests),
		buffered:   semaphore.NewWeighted(maxBufferedBytes),
		waiting:    semaphore.NewWeighted(maxWaiting),
		working:    semaphore.NewWeighted(int64(workingPerCore * config.Cores)),
	}, nil
}

// startWork waits until few enough others are at costly work, so that reads stay quick.
// If it succeeds, the caller must call endWork.
func (l *limits) startWork(r *http.Request) error {
	if !l.waiting.TryAcquire(1) {
		return errBusy
	}
	defer l.waiting.Release(1)
	if err := l.working.Acquire(r.Context(), 1); err != nil {
		return errBusy
	}
	return nil
}

func (l *limits) endWork() { l.working.Release(1) }

// withBody reads a request's whole body before it starts on the work. A slow sender
// therefore holds up no other, and takes no more memory than it has sent.
func (l *limits) withBody(handle func(http.ResponseWriter, *http.Request, []byte) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		body, release, err := l.readBody(w, r, maxBodyBytes)
		if err != nil {
			return err
		}
		defer release()
		if err := l.startWork(r); err != nil {
			return err
		}
		defer l.endWork()
		return handle(w, r, body)
	}
}

// readBody counts a body against the memory of all bodies. If it succeeds, the caller must call release.
func (l *limits) readBody(
	w http.ResponseWriter, r *http.Request, maxBytes int64,
) (body []byte, release func(), err error) {
	if r.ContentLength > maxBytes {
		return nil, nil, longBody(maxBytes)
	}
	counted := &countedBody{Reader: http.MaxBytesReader(w, r.Body, maxBytes), budget: l.buffered}
	body, err = io.ReadAll(counted)
	if err != nil {
		counted.release()
		return nil, nil, explainUnreadBody(err)
	}
	return body, counted.release, nil
}

func explainUnreadBody(err error) error {
	tooLong, isTooLong := errors.AsType[*http.MaxBytesError](err)
	switch {
	case isTooLong:
		return longBody(tooLong.Limit)
	case errors.Is(err, errBusy):
		return err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return httpapi.Errorf(httpapi.CodeTimeout, "a request must arrive within %v", readTime)
	}
	return httpapi.Errorf(httpapi.CodeBadFile, "the body is cut short")
}

// A countedBody takes each byte that it reads from a budget.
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

func (c *countedBody) release() { c.budget.Release(c.held) }
