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
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"

	urfave "github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/server"
	"github.com/turnfold/turnfold/server/backup"
	"github.com/turnfold/turnfold/storage"
)

const (
	// serveMemory keeps a server from making the widest folds' keys, which would hold
	// up its queue for minutes.
	serveMemory = 2e9
	// A shorter token that an operator chose could be guessed.
	safeTokenLength = 16
)

func (p *program) serve() *urfave.Command {
	return p.command(command{
		name: "serve", summary: "run the leaderboard, its web pages and the proving service",
		proves:  true,
		example: "serve --listen 127.0.0.1:8080",
		flags: append([]urfave.Flag{
			&urfave.StringFlag{Name: "listen", Usage: "listen on `ADDR`; port 0 picks a free one", Value: "127.0.0.1:8080"},
			&urfave.StringFlag{Name: "tls-cert", Usage: "speak HTTPS, with the PEM certificate chain in `FILE`"},
			&urfave.StringFlag{Name: "tls-key", Usage: "with --tls-cert, the PEM private key in `FILE`"},
			&urfave.StringSliceFlag{Name: "trusted-proxy", Usage: "believe X-Forwarded-For from `ADDR`, or from a range such as 10.0.0.0/8"},
			&urfave.IntFlag{Name: "rate", Usage: "let each client make `N` requests a second, or with 0 any number", Base: 10, Value: 100},
			&urfave.IntFlag{Name: "max-queue", Usage: "refuse more actions while `N` proofs are waiting to be made", Base: 10, Value: 5000},
			&urfave.StringFlag{Name: "max-memory", Usage: "use narrower folds to stay within `SIZE`", DefaultText: "2GB"},
		}, executorFlags()...),
		run: serve,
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
	config.Store, err = storage.Open(filepath.Join(config.Home, backup.Store), storage.Options{OnFatal: func(err error) {
		if serving.Load() {
			time.Sleep(time.Minute) // the server answers for the failed write, and stops first
		}
		os.Exit(c.fail(err))
	}})
	if err != nil {
		return c.explainLock(err)
	}
	pipeline := aggregator.Pipeline{Keys: config.Keys, Store: config.Store, MaxMemory: config.MaxMemory}
	err = c.withExecutor(&pipeline, func() error {
		config.Executor = pipeline.Executor
		serving.Store(true)
		defer serving.Store(false)
		return c.listenAndServe(ctx, config)
	})
	return errors.Join(err, config.Store.Close())
}

func (c call) serverConfig() (config server.Config, err error) {
	config = server.Config{Home: c.home(), Games: c.games, Rate: c.Int("rate"), Log: slog.New(slog.NewJSONHandler(c.stderr, nil))}
	if term.IsTerminal(int(c.stderr.Fd())) {
		config.Log = slog.New(slog.NewTextHandler(c.stderr, nil))
	}
	if config.Rate < 0 || config.Rate > 1e6 {
		return config, usage("--rate must be from 0 to 1000000, not %d", config.Rate)
	}
	if _, _, err := net.SplitHostPort(c.String("listen")); err != nil {
		return config, usage("--listen needs a host and a port, such as 127.0.0.1:8080, not %.80q", c.String("listen"))
	}
	config.MaxBacklog, err = c.positive("max-queue")
	if err != nil {
		return config, err
	}
	for _, text := range c.StringSlice("trusted-proxy") {
		prefix, err := netip.ParsePrefix(text)
		if addr, notAddr := netip.ParseAddr(text); notAddr == nil {
			prefix = netip.PrefixFrom(addr, addr.BitLen())
		} else if err != nil {
			return config, usage("--trusted-proxy needs an IP address or a range, not %.80q", text)
		}
		config.Proxies = append(config.Proxies, prefix)
	}
	if c.IsSet("tls-cert") || c.IsSet("tls-key") {
		certificate, err := tls.LoadX509KeyPair(c.String("tls-cert"), c.String("tls-key"))
		if err != nil {
			return config, usage("--tls-cert and --tls-key need a certificate and its key: %v", err)
		}
		config.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	job, err := c.newJob()
	if err != nil {
		return config, err
	}
	config.MaxMemory = cmp.Or(job.pipeline.MaxMemory, serveMemory)
	c.limitMemory(config.MaxMemory)
	config.Keys, err = c.openKeys(c.String("keyset"), keys.Options{
		Make:    true,
		OnSetup: func(circuit string) { config.Log.Info("making keys", "circuit", circuit) },
		OnWait:  func() { config.Log.Info("waiting for another process that is making or importing keys") },
	})
	return config, err
}

func (c call) listenAndServe(ctx context.Context, config server.Config) (err error) {
	config.Tokens, err = server.EnsureTokens(config.Home, func(role server.Role) {
		config.Log.Info("making a token", "role", role, "file", role.File(config.Home))
	})
	if err != nil {
		return err
	}
	for role, token := range config.Tokens {
		if len(token) < safeTokenLength {
			config.Log.Warn("a token is short enough to guess", "role", role)
		}
	}
	s, err := server.New(config)
	if errors.Is(err, keys.ErrMismatch) || errors.Is(err, keys.ErrMissing) {
		return &failure{Code: "key_mismatch", Message: err.Error() + "; choose the right keys with --keyset", status: statusMachine}
	} else if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", c.String("listen"))
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }() // serving closes it too
	url, public := urlOf(listener, config.TLS != nil)
	if public && config.TLS == nil {
		config.Log.Warn("listening beyond this machine without TLS, so tokens travel in the clear unless a proxy is in front")
	}
	withdraw, err := s.Announce(url)
	if err != nil {
		return err
	}
	config.Log.Info("listening", "url", url, "keyset", config.Keys.Name())
	err = report(c, map[string]string{"url": url}, func(w io.Writer) { fmt.Fprintln(w, "Serving at", url) })
	if err == nil {
		err = s.Serve(ctx, listener)
	}
	err = errors.Join(err, withdraw())
	if err != nil {
		f := classify(err)
		f.printed = true // stdout has had its one object
		return f
	}
	return nil
}

// urlOf returns how this machine reaches a listener, and whether others can too.
func urlOf(listener net.Listener, secure bool) (url string, public bool) {
	addr := *listener.Addr().(*net.TCPAddr)
	public = !addr.IP.IsLoopback()
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	if secure {
		return "https://" + addr.String(), public
	}
	return "http://" + addr.String(), public
}
