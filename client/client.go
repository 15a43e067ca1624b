// Package client calls the HTTP API of a turnfold server.
//
// Make a [Client] with [New]. A player calls [Client.Submit] with a proof, and a game server calls
// [Client.PostMatch] and [Client.PostActions] to have one made. Anyone can check a leaderboard by giving a
// client to a [competition.Auditor]. To play live, call [Client.SignUp] and [Client.Find], and then follow the [Table].
//
// A server's refusal is an [*Error]. A client verifies nothing, so trust only the proofs that you verify yourself.
package client

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
)

const maxRedirects = 10

// An Error is a server's refusal. [httpapi.Codes] lists the codes that it can have.
type Error = httpapi.Error

// A Client is safe for concurrent use. It waits and asks again when told to by a 429.
type Client struct {
	// Token is the admin or the prover token, for the calls that need one.
	Token string
	// HTTP sends the requests.
	HTTP *http.Client
	// OnAway, if set, is told once for each outage that a call of live play has waited out for some seconds.
	OnAway func(cause error)

	base string
}

var _ competition.Source = (*Client)(nil)

// New returns a client of the server at an http or https URL, which may be that of one of its pages.
func New(server string) (*Client, error) {
	server = withoutPage(server)
	if !isServerURL(server) {
		return nil, fmt.Errorf("%.80q is not a server's URL, such as http://127.0.0.1:8080", server)
	}
	return &Client{HTTP: &http.Client{CheckRedirect: keepMethod}, base: strings.TrimRight(server, "/")}, nil
}

// withoutPage cuts an address from a browser's bar down to the server's own.
func withoutPage(address string) string {
	for _, page := range []string{"/competitions/", "/matches/"} {
		if before, _, ok := strings.Cut(address, page); ok && isServerURL(before) {
			return strings.TrimSuffix(before, "/v1")
		}
	}
	return address
}

func isServerURL(text string) bool {
	u, err := url.Parse(text)
	if err != nil {
		return false
	}
	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	return isHTTP && u.Host != "" && u.RawQuery == "" && u.Fragment == ""
}

// keepMethod stops a redirect from turning an upload into a read that succeeds.
func keepMethod(next *http.Request, earlier []*http.Request) error {
	if next.Method != earlier[0].Method || len(earlier) > maxRedirects {
		return fmt.Errorf("the server has moved to %s", next.URL.Redacted())
	}
	return nil
}
