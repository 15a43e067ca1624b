package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"os/signal"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/server"
	"github.com/turnfold/turnfold/storage"
)

const (
	// serveMemory keeps a server from making the widest folds' keys, which would hold
	// up its queue for minutes.
	serveMemory = 2e9
	maxRate     = 1_000_000
	// fatalWriteGrace lets a server answer for a failed write and stop by itself, before the process is ended.
	fatalWriteGrace = time.Minute
)

func (p *program) serve() *urfave.Command {
	flags := []urfave.Flag{
		&urfave.StringFlag{Name: "listen", Usage: "listen on `ADDR`; port 0 picks a free one", Value: "127.0.0.1:8080"},
		&urfave.StringFlag{Name: "tls-cert", Usage: "speak HTTPS, with the PEM certificate chain in `FILE`"},
		&urfave.StringFlag{Name: "tls-key", Usage: "with --tls-cert, the PEM private key in `FILE`"},
		&urfave.StringSliceFlag{
			Name:  "trusted-proxy",
			Usage: "believe X-Forwarded-For from `ADDR`, or from a range such as 10.0.0.0/8",
		},
		&urfave.IntFlag{
			Name:  "rate",
			Usage: "let each client make `N` requests a second, or with 0 any number",
			Base:  10,
			Value: 100,
		},
		&urfave.IntFlag{
			Name:        "signup-rate",
			Usage:       "let each client sign up `N` players an hour, or with 0 any number",
			Base:        10,
			DefaultText: "as --rate",
		},
		&urfave.StringSliceFlag{
			Name:  "allow-origin",
			Usage: "let the pages of `ORIGIN`, such as https://games.example, call the server; * allows any",
		},
		&urfave.IntFlag{
			Name:  "max-live",
			Usage: "start no more live matches while `N` have no result yet",
			Base:  10,
			Value: server.DefaultMaxLive,
		},
		&urfave.IntFlag{
			Name:  "max-queue",
			Usage: "refuse actions for jobs while `N` proofs are waiting to be made",
			Base:  10,
			Value: 5000,
		},
		&urfave.StringFlag{Name: "max-memory", Usage: "use narrower folds to stay within `SIZE`", DefaultText: "2GB"},
	}
	return p.command(command{
		name:    "serve",
		summary: "run live play, the leaderboard, its web pages and the proving service",
		proves:  true,
		example: "serve --listen 127.0.0.1:8080",
		flags:   slices.Concat(flags, serveSeasonFlags(), browserFlags(), executorFlags()),
		run:     serve,
	})
}

func serve(c call) error {
	config, err := c.serverConfig()
	if err != nil {
		return err
	}
	// The first signal stops the server gracefully, and a second kills it.
	ctx, stop := signal.NotifyContext(c.Context.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	var serving atomic.Bool
	exit := func(err error) {
		if serving.Load() {
			time.Sleep(fatalWriteGrace)
		}
		status := c.fail(err)
		os.Exit(status)
	}
	config.Store, err = storage.Open(c.storeDir(), storage.Options{OnFatal: exit})
	if err != nil {
		return c.explainLock(err)
	}
	pipeline := aggregator.Pipeline{Keys: config.Keys, Store: config.Store, MaxMemory: config.MaxMemory}
	threads := keys.ProveOptions{Threads: config.Cores}
	pipeline.Executor = &aggregator.Local{Keys: config.Keys, Options: threads, MaxMemory: config.MaxMemory}
	serveErr := c.withExecutor(&pipeline, func() error {
		config.Executor = pipeline.Executor
		serving.Store(true)
		defer serving.Store(false)
		return c.listenAndServe(ctx, config)
	})
	closeErr := config.Store.Close()
	return errors.Join(serveErr, closeErr)
}

// serverConfig checks the flags, and returns all but the store, the executor and the tokens.
func (c call) serverConfig() (server.Config, error) {
	log := c.serverLog()
	config := server.Config{Home: c.home(), Games: c.games, Log: log, Cores: server.ShareCores()}
	if err := c.readServerLimits(&config); err != nil {
		return config, err
	}
	_, _, err := net.SplitHostPort(c.String("listen"))
	if err != nil {
		return config, usage("--listen needs a host and a port, such as 127.0.0.1:8080, not %.80q", c.String("listen"))
	}
	config.Origins, err = c.allowedOrigins()
	if err != nil {
		return config, err
	}
	config.Proxies, err = c.trustedProxies()
	if err != nil {
		return config, err
	}
	config.TLS, err = c.tlsConfig()
	if err != nil {
		return config, err
	}
	maxMemory, err := c.maxMemoryFlag()
	if err != nil {
		return config, err
	}
	config.MaxMemory = cmp.Or(maxMemory, serveMemory)
	c.limitMemory(config.MaxMemory)
	config.Seasons, err = c.seasonOptions(config.MaxMemory)
	if err != nil {
		return config, err
	}
	config.Keys, err = c.openKeys(c.String("keyset"), keys.Options{
		Make:    true,
		Threads: config.Cores,
		OnSetup: func(circuit string) { log.Info("making keys", "circuit", circuit) },
		OnWait:  func() { log.Info("waiting for another process that is making or importing keys") },
	})
	return config, err
}

func (c call) readServerLimits(config *server.Config) (err error) {
	for _, flag := range []string{"rate", "signup-rate"} {
		if n := c.Int(flag); n < 0 || n > maxRate {
			return usage("--%s must be from 0 to %d, not %d", flag, maxRate, n)
		}
	}
	config.Rate = c.Int("rate")
	config.SignupRate = config.Rate
	if c.IsSet("signup-rate") {
		config.SignupRate = c.Int("signup-rate")
	}
	config.MaxBacklog, err = c.positive("max-queue")
	if err != nil {
		return err
	}
	config.MaxLive, err = c.positive("max-live")
	return err
}

func (c call) allowedOrigins() ([]string, error) {
	var origins []string
	for _, text := range c.StringSlice("allow-origin") {
		origin, err := server.ParseOrigin(text)
		if err != nil {
			return nil, usage("--allow-origin: %v", err)
		}
		origins = append(origins, origin)
	}
	return origins, nil
}

// serverLog writes text to a terminal, and JSON to anything else.
func (c call) serverLog() *slog.Logger {
	if isTerminal(c.stderr) {
		return slog.New(slog.NewTextHandler(c.stderr, nil))
	}
	return slog.New(slog.NewJSONHandler(c.stderr, nil))
}

func (c call) trustedProxies() ([]netip.Prefix, error) {
	var proxies []netip.Prefix
	for _, text := range c.StringSlice("trusted-proxy") {
		if addr, err := netip.ParseAddr(text); err == nil {
			proxies = append(proxies, netip.PrefixFrom(addr, addr.BitLen()))
			continue
		}
		prefix, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, usage("--trusted-proxy needs an IP address or a range, not %.80q", text)
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}

// tlsConfig returns nil unless the flags ask for HTTPS.
func (c call) tlsConfig() (*tls.Config, error) {
	if !c.IsSet("tls-cert") && !c.IsSet("tls-key") {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(c.String("tls-cert"), c.String("tls-key"))
	if err != nil {
		return nil, usage("--tls-cert and --tls-key need a certificate and its key: %v", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, nil
}

func (c call) listenAndServe(ctx context.Context, config server.Config) error {
	tokens, err := server.EnsureTokens(config.Home, config.Log)
	if err != nil {
		return err
	}
	config.Tokens = tokens
	browser, stopBuilding, err := c.startBrowser(config.Log)
	if err != nil {
		return err
	}
	defer stopBuilding()
	config.Browser = browser
	s, err := server.New(config)
	if errors.Is(err, keys.ErrMismatch) || errors.Is(err, keys.ErrMissing) {
		message := err.Error() + "; choose the right keys with --keyset"
		return &failure{Code: httpapi.CodeKeyMismatch, Message: message, status: statusMachine}
	}
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.String("listen"))
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // Serving closes it too.
	url, isPublic := urlOf(listener, config.TLS != nil)
	if isPublic && config.TLS == nil {
		config.Log.Warn("listening beyond this machine without TLS, " +
			"so tokens travel in the clear unless a proxy is in front")
	}
	withdraw, err := s.Announce(url)
	if err != nil {
		return err
	}
	config.Log.Info("listening", "url", url, "keyset", config.Keys.Name())
	serveErr := report(c, map[string]string{"url": url}, func(w io.Writer) { fmt.Fprintln(w, "Serving at", url) })
	if serveErr == nil {
		serveErr = s.Serve(ctx, listener)
	}
	withdrawErr := withdraw()
	if err := errors.Join(serveErr, withdrawErr); err != nil {
		f := classify(err)
		f.printed = true // Standard output has already had its one JSON object.
		return f
	}
	return nil
}

// urlOf returns how this machine reaches a listener, and whether others can too.
func urlOf(listener net.Listener, hasTLS bool) (url string, isPublic bool) {
	addr := *listener.Addr().(*net.TCPAddr)
	isPublic = !addr.IP.IsLoopback()
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	if hasTLS {
		return "https://" + addr.String(), isPublic
	}
	return "http://" + addr.String(), isPublic
}
