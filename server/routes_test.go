package server

import (
	"net/http"
	"strings"
	"testing"
)

func TestTokensGuardTheirRoutesAndAreNeverLogged(t *testing.T) {
	s := startCup(t)
	fill := strings.NewReplacer("{id}", cup, "{match}", idOf(finalMatch()).String())
	for _, r := range append(s.api(), s.pages()...) {
		if r.role == anyone {
			continue
		}
		route := fill.Replace(r.pattern)
		for _, token := range []string{"", "wrong", adminToken, proverToken, s.Tokens[r.role] + "x"} {
			got := s.askAs(token, route+"?token="+token, "{}")
			isLetIn := got.status != http.StatusUnauthorized
			if isLetIn != (token == s.Tokens[r.role]) {
				t.Errorf("%s with %q gives %s", route, token, got)
			}
		}
		basic := &http.Request{Header: http.Header{}}
		basic.SetBasicAuth("", s.Tokens[r.role])
		got := s.ask(route, "{}", "Authorization", basic.Header.Get("Authorization"))
		if isRefused := got.status == http.StatusUnauthorized; isRefused != strings.Contains(route, "/v1/") {
			t.Errorf("%s with a browser's password gives %s", route, got)
		}
	}
	check(s.stop())
	log := s.log.String()
	if containsAny(log, adminToken, proverToken) || !strings.Contains(log, `"status":401`) {
		t.Errorf("the log is %s", log)
	}
}

func TestEveryRefusalHasOneShape(t *testing.T) {
	s := startCup(t)
	for route, want := range map[string]string{
		"GET /v1/nothing":                                               "404 not_found",
		"GET /v1/%ff":                                                   "404 not_found",
		"POST /nothing":                                                 "404 not_found",
		"PUT /v1/competitions":                                          "405 wrong_method",
		"GET /v1/competitions/other/standings":                          "404 not_found",
		"POST /v1/competitions/other/proofs":                            "404 not_found",
		"GET /v1/competitions/cup/matches/xyz":                          "404 not_found",
		"GET /v1/competitions/cup/standings?limit=1001":                 "400 usage",
		"GET /v1/competitions/cup/standings?offset=-1":                  "400 usage",
		"GET /v1/competitions/cup/standings?format=xml":                 "400 usage",
		"GET /v1/competitions/cup/standings?offset=999":                 "200",
		"GET /v1/competitions/cup/matches?after=%ff%ff":                 "200",
		"GET /v1/keys/..%2fsets%2flocal.json":                           "404 not_found",
		"GET /v1/competitions/cup/players/" + referee.Public().String(): "404 not_found",
	} {
		if got := s.ask(route, ""); got.String() != want {
			t.Errorf("%s gives %s, want %s", route, got, want)
		}
	}
}
