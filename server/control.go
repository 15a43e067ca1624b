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

	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/server/backup"
)

var runningFormat = jsonfile.Format{Name: "turnfold-server", Version: 1, MaxBytes: 4096}

// Running is how other commands reach the server that has a home's store. Only the
// home's owner can read it, and a server that was killed leaves it behind.
type Running struct {
	jsonfile.Header
	// URL is the public address.
	URL string `json:"url"`
	// Control is a port of its own on loopback, so that it needs neither the public
	// one's certificate nor the admin token, and no proxy exposes it.
	Control string `json:"control"`
	// Token is the secret of the control port.
	Token string `json:"token"`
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

// Announce lets [Find] find the server at a URL, and opens its control port, until withdraw is called.
func (s *Server) Announce(url string) (withdraw func() error, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	running := Running{
		Header:  runningFormat.Header(),
		URL:     url,
		Control: "http://" + listener.Addr().String(),
		Token:   rand.Text(),
	}
	if err := running.write(s.Home); err != nil {
		closeErr := listener.Close()
		return nil, errors.Join(err, closeErr)
	}
	control := &http.Server{ReadTimeout: headerTime, Handler: s.snapshotHandler(running.Token)}
	var serving sync.WaitGroup
	serving.Go(func() {
		_ = control.Serve(listener) // If this fails, a backup reports that it cannot connect.
	})
	withdraw = func() error {
		removeErr := os.Remove(runningFile(s.Home))
		shutdownErr := control.Shutdown(context.Background())
		serving.Wait()
		return errors.Join(removeErr, shutdownErr)
	}
	return withdraw, nil
}

func (r *Running) write(home string) error {
	text, err := jsonfile.Marshal(r)
	if err != nil {
		return err
	}
	return writePrivate(runningFile(home), text)
}

// snapshotHandler answers [Running.Snapshot].
func (s *Server) snapshotHandler(token string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(io.LimitReader(r.Body, runningFormat.MaxBytes))
		folder := string(body)
		if err != nil || !isSameToken(bearerToken(r), token) || !filepath.IsLocal(folder) {
			http.Error(w, "refused", http.StatusForbidden)
			return
		}
		if err := s.Store.Snapshot(filepath.Join(s.Home, backup.Scratch, folder, backup.Store)); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.WriteHeader(http.StatusCreated)
	}
}
