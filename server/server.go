// Package server is the HTTP face of a leaderboard and a proving queue.
//
// [New] puts one together on an open store, and [Server.Serve] runs it. routes.go
// lists everything that it answers, and openapi.yaml describes the same for clients.
// The decisions are made in packages leaderboard and jobs, and package web draws the
// pages. This one reads requests, keeps them within limits, and reports on them.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/server/internal/jobs"
	"github.com/turnfold/turnfold/server/internal/leaderboard"
	"github.com/turnfold/turnfold/storage"
)

// Config is what a server works with.
type Config struct {
	// Home is where [Server.Announce] leaves word for other commands.
	Home     string
	Store    *storage.Store
	Games    game.Games
	Keys     *keys.Set
	Executor aggregator.Executor
	Tokens   Tokens
	Log      *slog.Logger
	// TLS, if not nil, has the server speak HTTPS.
	TLS *tls.Config

	// NewContext returns the context of a new competition with this ID. If it is nil,
	// that is [leaderboard.RandomContext].
	NewContext func(id string) string

	// Rate is how many requests a client may make each second, or 0 for any number.
	Rate int
	// Proxies are those whose X-Forwarded-For is believed.
	Proxies []netip.Prefix
	// MaxBacklog and MaxMemory are as in [jobs.Config].
	MaxBacklog int
	MaxMemory  uint64
}

// A Server serves once.
type Server struct {
	Config
	board   *leaderboard.Board
	queue   *jobs.Queue
	limits  *limits
	metrics *metrics
}

// New reads the store's competitions and unfinished jobs.
func New(config Config) (s *Server, err error) {
	s = &Server{Config: config, metrics: newMetrics(config.Store)}
	s.limits, err = newLimits(config.Rate, config.Proxies)
	if err != nil {
		return nil, err
	}
	if s.NewContext == nil {
		s.NewContext = leaderboard.RandomContext
	}
	s.board, err = leaderboard.Open(s.Store, s.Games, s.Keys, s.NewContext)
	if err != nil {
		return nil, err
	}
	_, pooled := s.Executor.(aggregator.Pool)
	var expect func(context.Context, int)
	if local, ok := s.Executor.(*aggregator.Local); ok {
		expect = local.Expect
	}
	s.queue, err = jobs.Open(jobs.Config{
		Store: s.Store, Games: s.Games, Keys: s.Keys, Executor: s.metrics.timed(s.Executor), Expect: expect, Pooled: pooled,
		MaxMemory: s.MaxMemory, MaxBacklog: s.MaxBacklog, Log: s.Log,
	})
	if err != nil {
		return nil, err
	}
	s.metrics.watch(s.queue)
	return s, nil
}

// Serve answers requests and proves jobs until ctx ends or the store fails. It then
// gives the requests in hand a little time, and returns once the store is idle.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	defer context.AfterFunc(s.Store.Failed(), stop)()

	// Every user of the store holds this for reading.
	var inUse sync.RWMutex
	inUse.RLock()
	go func() {
		defer inUse.RUnlock()
		s.queue.Run(ctx)
	}()
	routes := s.handler()
	web := &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !inUse.TryRLock() {
				panic(http.ErrAbortHandler)
			}
			defer inUse.RUnlock()
			routes.ServeHTTP(w, r)
		}),
		ReadHeaderTimeout: headerTime, ReadTimeout: readTime, WriteTimeout: answerTime, IdleTimeout: idleTime,
		MaxHeaderBytes: maxHeaderBytes, TLSConfig: s.TLS, ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
	ended := make(chan error, 1)
	go func() {
		if s.TLS != nil {
			ended <- web.ServeTLS(listener, "", "")
		} else {
			ended <- web.Serve(listener)
		}
		stop()
	}()

	<-ctx.Done()
	s.Log.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
	defer cancel()
	if web.Shutdown(grace) != nil {
		_ = web.Close() // its listener is closed already
	}
	// A store that has failed is never closed, and its users may be stuck in it.
	failure := context.Cause(s.Store.Failed())
	if failure == nil {
		inUse.Lock()
	}
	err := <-ended
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return cmp.Or(failure, err)
}

// Times that a request may take.
const (
	headerTime   = 10 * time.Second
	readTime     = 30 * time.Second // for the headers and the body
	answerTime   = 60 * time.Second // for those and the answer
	longTime     = time.Hour        // in its place, to download keys or to make them
	idleTime     = 2 * time.Minute
	shutdownTime = 10 * time.Second
)
