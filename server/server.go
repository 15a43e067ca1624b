// Package server serves live play, a leaderboard and a proving queue over HTTP.
//
// [New] puts one together on an open store, and [Server.Serve] runs it. routes.go
// lists everything that it answers, and openapi.yaml describes the same for clients.
// The decisions are made in packages lobby, relay, leaderboard and jobs, and package web
// draws the pages. This one reads requests, keeps them within limits, and reports on them.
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
	"runtime"
	"sync"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/server/internal/credential"
	"github.com/turnfold/turnfold/server/internal/jobs"
	"github.com/turnfold/turnfold/server/internal/leaderboard"
	"github.com/turnfold/turnfold/server/internal/lobby"
	"github.com/turnfold/turnfold/server/internal/refereekey"
	"github.com/turnfold/turnfold/server/internal/relay"
	"github.com/turnfold/turnfold/server/internal/seasons"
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
	// Referee is the server's own key. If it is nil, that is the one in Home, which is made on first use.
	// With no Home either, it is one that lasts only as long as the server.
	Referee *action.PrivateKey
	// TLS, if not nil, has the server speak HTTPS.
	TLS *tls.Config
	// Browser serves the JavaScript package and its engine under /js/, as a handler from package
	// browser/bundle does. If it is nil, nobody can play or verify in a browser.
	Browser http.Handler

	// NewContext returns the context of a new competition with this ID. If it is nil,
	// that is [leaderboard.RandomContext].
	NewContext func(id string) string

	// Cores is the number from [ShareCores], or 0 for GOMAXPROCS.
	Cores int
	// Rate is how many requests a client may make each second, or 0 for any number.
	Rate int
	// SignupRate is how many players a client may sign up each hour, or 0 for any number.
	SignupRate int
	// Origins, each from [ParseOrigin], are the other sites whose pages may call the server.
	Origins []string
	// MaxLive is how many live matches may be without a result at once, or 0 for [DefaultMaxLive].
	MaxLive int
	// Proxies are those whose X-Forwarded-For is believed.
	Proxies []netip.Prefix
	// MaxBacklog and MaxMemory are as in [jobs.Config].
	MaxBacklog int
	MaxMemory  uint64
	Seasons    SeasonOptions
}

// A Server serves once.
type Server struct {
	Config
	board   *leaderboard.Board
	queue   *jobs.Queue
	seasons *seasons.Keeper
	limits  *limits
	metrics *metrics

	relay      *relay.Relay
	lobby      *lobby.Lobby
	challenges *credential.Challenges
	passes     credential.Passes
	// stopping ends when Serve starts to stop.
	stopping context.Context
}

// New reads the store's competitions, live matches and unfinished jobs.
func New(config Config) (*Server, error) {
	if config.NewContext == nil {
		config.NewContext = leaderboard.RandomContext
	}
	config.Cores = cmp.Or(config.Cores, runtime.GOMAXPROCS(0))
	if config.Referee == nil {
		key, err := refereekey.Ensure(config.Home, config.Store, config.Log)
		if err != nil {
			return nil, err
		}
		config.Referee = key
	}
	metrics := newMetrics(config.Store)
	limits, err := newLimits(config)
	if err != nil {
		return nil, err
	}
	board, err := leaderboard.Open(config.Store, config.Games, config.Keys, config.NewContext, config.Referee.Public())
	if err != nil {
		return nil, err
	}
	queue, err := jobs.Open(jobs.Config{
		Store:      config.Store,
		Games:      config.Games,
		Keys:       config.Keys,
		Executor:   timedExecutor{Executor: config.Executor, metrics: metrics},
		MaxMemory:  config.MaxMemory,
		MaxBacklog: config.MaxBacklog,
		Cores:      config.Cores,
		Log:        config.Log,
	})
	if err != nil {
		return nil, err
	}
	metrics.watchQueue(queue)
	s := &Server{Config: config, board: board, queue: queue, limits: limits, metrics: metrics}
	s.stopping = context.Background()
	if err := s.openLivePlay(); err != nil {
		return nil, err
	}
	if err := s.openSeasons(); err != nil {
		return nil, err
	}
	return s, nil
}

// openLivePlay resumes the store's live matches, and ties them to the leaderboard and the proving queue.
func (s *Server) openLivePlay() (err error) {
	s.relay, err = relay.Open(relay.Config{
		Store:     s.Store,
		Games:     s.Games,
		Keys:      s.Keys,
		Board:     s.board,
		Queue:     s.queue,
		Referee:   s.Referee,
		MaxTables: cmp.Or(s.MaxLive, DefaultMaxLive),
		OnEvents:  s.metrics.relayed,
		Log:       s.Log,
	})
	if err != nil {
		return err
	}
	s.board.CheckEnding = s.relay.CheckEnding
	s.queue.Live = s.relay
	s.lobby = lobby.New(s.Games, s.board, s.relay)
	s.challenges = credential.NewChallenges(time.Now())
	s.passes = refereekey.Derive(s.Referee, "passes")
	s.watchLivePlay()
	return nil
}

// Serve answers requests, keeps clocks and proves jobs until ctx ends or the store fails. It then
// gives the requests in hand a little time, and returns once the store is idle.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stopWatchingStore := context.AfterFunc(s.Store.Failed(), stop)
	defer stopWatchingStore()
	s.stopping = ctx

	// Every user of the store holds this for reading. To lock it is to wait for them all.
	var storeInUse sync.RWMutex
	for _, run := range []func(context.Context){s.queue.Run, s.relay.Run, s.lobby.Run, s.seasons.Run} {
		storeInUse.RLock()
		go func() {
			defer storeInUse.RUnlock()
			run(ctx)
		}()
	}
	web := s.newHTTPServer(&storeInUse)
	ended := make(chan error, 1)
	go func() {
		ended <- s.accept(web, listener)
		stop()
	}()

	<-ctx.Done()
	s.Log.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTime)
	defer cancel()
	if err := web.Shutdown(grace); err != nil {
		_ = web.Close() // This cuts the connections that are left. The listener is closed already.
	}
	// A store that has failed is never closed, and its users may be stuck in it.
	storeFailure := context.Cause(s.Store.Failed())
	if storeFailure == nil {
		storeInUse.Lock()
	}
	acceptFailure := <-ended
	return cmp.Or(storeFailure, acceptFailure)
}

// newHTTPServer returns one whose requests each hold storeInUse for reading. Once that is
// locked, they are dropped without an answer.
func (s *Server) newHTTPServer(storeInUse *sync.RWMutex) *http.Server {
	routes := s.handler()
	answer := func(w http.ResponseWriter, r *http.Request) {
		if !storeInUse.TryRLock() {
			panic(http.ErrAbortHandler)
		}
		defer storeInUse.RUnlock()
		routes.ServeHTTP(w, r)
	}
	return &http.Server{
		Handler:           http.HandlerFunc(answer),
		ReadHeaderTimeout: headerTime,
		ReadTimeout:       readTime,
		WriteTimeout:      answerTime,
		IdleTimeout:       idleTime,
		MaxHeaderBytes:    maxHeaderBytes,
		TLSConfig:         s.TLS,
		ErrorLog:          slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn),
	}
}

// accept takes connections until it fails, or until web is shut down, which is no error.
func (s *Server) accept(web *http.Server, listener net.Listener) error {
	var err error
	if s.TLS != nil {
		err = web.ServeTLS(listener, "", "") // The certificate is in s.TLS, and not in files.
	} else {
		err = web.Serve(listener)
	}
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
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
