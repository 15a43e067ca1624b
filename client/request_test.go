package client_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
)

// clientOf returns a client of a stand-in, for the answers that a real server gives only under load or never.
func clientOf(t *testing.T, answer http.HandlerFunc) *client.Client {
	standIn := httptest.NewServer(answer)
	t.Cleanup(standIn.Close)
	return must(client.New(standIn.URL))
}

func TestOnlyAServersURLMakesAClient(t *testing.T) {
	for _, text := range []string{"", "league.example", "ftp://league.example", "http://", "http://a?b", "http://a#b"} {
		if _, err := client.New(text); err == nil {
			t.Errorf("%q is taken", text)
		}
	}
}

func TestServerOfKeys(t *testing.T) {
	for address, want := range map[string]string{
		"http://league.example/":               "http://league.example",
		"http://league.example/v1/keys":        "http://league.example",
		"http://league.example/spring/v1/keys": "http://league.example/spring",
		"http://league.example/keys.json":      "",
	} {
		got, isServer := client.ServerOfKeys(address)
		if isServer != (want != "") || isServer && got != want {
			t.Errorf("%s gives %q and %t", address, got, isServer)
		}
	}
}

func TestABusyServerIsAskedAgainUnlessTheWaitIsLong(t *testing.T) {
	for wait, wantRequests := range map[string]int64{"1": 2, "31": 1} {
		var requests atomic.Int64
		api := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
			if requests.Add(1) == 1 {
				w.Header().Set("Retry-After", wait)
				w.WriteHeader(http.StatusTooManyRequests)
			}
			fmt.Fprint(w, `{"a_later_field": 1}`)
		})
		_, err := api.Competitions(t.Context())
		if requests.Load() != wantRequests || (err == nil) != (wantRequests == 2) {
			t.Errorf("told to wait %s s, it made %d requests and got %v", wait, requests.Load(), err)
		}
	}
}

func TestAProxysErrorKeepsItsStatus(t *testing.T) {
	api := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "<h1>Oops</h1>", http.StatusBadGateway)
	})
	_, err := api.Competitions(t.Context())
	if !httpapi.HasCode(err, httpapi.CodeHTTP) || !httpapi.HasStatus(err, http.StatusBadGateway) {
		t.Errorf("got %#v", err)
	}
}

func TestARedirectCannotTurnAWriteIntoARead(t *testing.T) {
	api := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			fmt.Fprint(w, "{}")
			return
		}
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	})
	_, err := api.Create(t.Context(), competition.Terms{})
	if err == nil || !strings.Contains(err.Error(), "the server has moved") {
		t.Errorf("got %v", err)
	}
}

func TestPagesAreJoinedUntilTheyStopAdvancing(t *testing.T) {
	api := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"matches": [{}], "next": "a", "standings": [{}], "players": 3}`)
	})
	if results := must(api.FindResults(t.Context(), cup, "")); len(results) != 2 {
		t.Errorf("it read %d results", len(results))
	}
	if table := must(api.Standings(t.Context(), cup)); len(table.Standings) != 3 {
		t.Errorf("it read %d rows", len(table.Standings))
	}
}
