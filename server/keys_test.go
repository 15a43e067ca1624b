package server

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
)

func TestKeyDownloadsResumeAndAreChecked(t *testing.T) {
	skipIfShort(t)
	s := startCup(t)
	circuit := keys.ActionCircuit(arena.Game)
	key := must(keySet.Verifier().Key(circuit.Name))
	route := "GET /v1/keys/" + key.ProvingKeyDigest.String()
	whole := s.ask(route, "").body
	half := len(whole) / 2

	cut := func(body string) string { return body[:min(len(body), half/2)] }
	alter := func(body string) string { return "?" + body[1:] }
	for name, c := range map[string]struct {
		// have is what an earlier download left, and tamper changes each answer on its way.
		have   string
		tamper func(body string) string
		starts []int64
		want   error
	}{
		"afresh":              {starts: []int64{0}},
		"resumed":             {have: whole[:half], starts: []int64{int64(half)}},
		"resumed and bad":     {have: strings.Repeat("x", half), starts: []int64{int64(half), 0}},
		"cut again and again": {tamper: cut, starts: []int64{0}},
		"altered":             {tamper: alter, starts: []int64{0}, want: keys.ErrMismatch},
	} {
		var mu sync.Mutex
		sent := 0
		relay := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			got := s.ask(route, "", "Range", r.Header.Get("Range"))
			if c.tamper != nil {
				got.body = c.tamper(got.body)
			}
			mu.Lock()
			sent += len(got.body)
			mu.Unlock()
			send(w, got.status, "application/octet-stream", got.body)
		}))
		set := must(keys.Open(t.TempDir(), "league", keys.Options{}))
		dir := t.TempDir()
		must(s.public.ImportVerifyingKeys(t.Context(), set, nil))
		check(os.WriteFile(filepath.Join(dir, key.ProvingKeyDigest.String()+".part"), []byte(c.have), 0o600))
		var starts []int64
		err := must(client.New(relay.URL)).FetchProvingKeys(t.Context(), client.KeyFetch{
			Set:      set,
			Circuits: []string{circuit.Name},
			Dir:      dir,
			OnStart:  func(_ keys.Entry, have int64) { starts = append(starts, have) },
		})
		relay.Close()
		wasImported := must(set.CanProve(circuit.Name))
		if !errors.Is(err, c.want) || wasImported != (c.want == nil) || !slices.Equal(starts, c.starts) {
			t.Errorf("%s: started at %v, and got %v", name, starts, err)
		}
		if len(starts) == 1 && sent != len(whole)-len(c.have) {
			t.Errorf("%s: %d bytes were sent of a key of %d", name, sent, len(whole))
		}
	}

	foreign := must(foreignKeys().Verifier().Key(circuit.Name))
	s.expect(s.ask("GET /v1/keys/"+foreign.ProvingKeyDigest.String(), ""), "404 not_found")
}
