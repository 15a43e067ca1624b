package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/server/backup"
)

var runningFormat = jsonfile.Format{Name: "turnfold-server", Version: 1, MaxBytes: 4096}

// Running is how other commands reach the server that has a home's store. Only the
// home's owner can read it, and a server that was killed leaves it behind.
type Running struct {
	jsonfile.Header
	URL string `json:"url"`
	// Control is a port of its own on loopback, so that it needs neither the public
	// one's certificate nor the admin token, and no proxy exposes it.
	Control string `json:"control"`
	Token   string `json:"token"`
}

func runningFile(home string) string { return filepath.Join(home, backup.Scratch, "server.json") }

// Find returns what the last server to start in a home announced, unless it has stopped.
func Find(home string) (*Running, error) {
	f, err := os.Open(runningFile(home))
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return jsonfile.Read[Running](f, runningFormat)
}

// Snapshot has the server put a snapshot of its store in a folder of the home's
// [backup.Scratch], under the name [backup.Store].
func (r *Running) Snapshot(ctx context.Context, folder string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.Control, strings.NewReader(folder))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+r.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusCreated {
		why, _ := io.ReadAll(io.LimitReader(response.Body, runningFormat.MaxBytes))
		return fmt.Errorf("the server made no snapshot: %s", strings.TrimSpace(string(why)))
	}
	return nil
}

// Announce lets [Find] find the server, until withdraw is called.
func (s *Server) Announce(url string) (withdraw func() error, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	running := Running{runningFormat.Header(), url, "http://" + listener.Addr().String(), rand.Text()}
	text, err := jsonfile.Marshal(running)
	err = errors.Join(err, os.MkdirAll(filepath.Dir(runningFile(s.Home)), 0o700))
	if err == nil {
		err = atomicfile.Write(runningFile(s.Home), text, 0o600)
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	control := &http.Server{ReadTimeout: headerTime, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		folder, err := io.ReadAll(io.LimitReader(r.Body, runningFormat.MaxBytes))
		if err != nil || !matches(bearer(r), running.Token) || !filepath.IsLocal(string(folder)) {
			http.Error(w, "refused", http.StatusForbidden)
		} else if err := s.Store.Snapshot(filepath.Join(s.Home, backup.Scratch, string(folder), backup.Store)); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else {
			w.WriteHeader(http.StatusCreated)
		}
	})}
	var serving sync.WaitGroup
	serving.Go(func() { _ = control.Serve(listener) }) // a backup that cannot connect says so
	return func() error {
		defer serving.Wait()
		return errors.Join(os.Remove(runningFile(s.Home)), control.Shutdown(context.Background()))
	}, nil
}
