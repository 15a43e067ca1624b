package server

import (
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/standings"
)

type schema struct {
	Ref        string   `yaml:"$ref"`
	AllOf      []schema `yaml:"allOf"`
	Properties map[string]yaml.Node
}

func TestOpenAPIHoldsAgainstTheRoutes(t *testing.T) {
	var spec struct {
		Paths      map[string]map[string]yaml.Node
		Components map[string]map[string]schema
	}
	check(yaml.Unmarshal([]byte(openAPI), &spec))
	described := map[string]Role{}
	served := map[string]Role{}
	for path, item := range spec.Paths {
		delete(item, "parameters")
		for method, node := range item {
			var operation struct{ Security []map[Role][]string }
			check(node.Decode(&operation))
			described[strings.ToUpper(method)+" "+path] = anyone
			for _, scheme := range operation.Security {
				described[strings.ToUpper(method)+" "+path] = slices.Collect(maps.Keys(scheme))[0]
			}
		}
	}
	for _, r := range start(t, nil, t.TempDir()).api() {
		served[r.pattern] = r.role
	}
	if !maps.Equal(described, served) {
		t.Errorf("it describes\n%v\nand the server has\n%v", described, served)
	}

	for _, ref := range regexp.MustCompile(`#/components/(\w+)/(\w+)`).FindAllStringSubmatch(openAPI, -1) {
		if _, ok := spec.Components[ref[1]][ref[2]]; !ok {
			t.Errorf("there is no %s", ref[0])
		}
	}
	var fieldsOf func(name string) []string
	fieldsOf = func(name string) []string {
		s := spec.Components["schemas"][name]
		fields := slices.Collect(maps.Keys(s.Properties))
		for _, part := range s.AllOf {
			fields = append(fields, fieldsOf(path.Base(part.Ref))...)
		}
		return fields
	}
	for name, want := range map[string][]string{
		"ErrorBody": jsonfile.Fields[httpapi.ErrorBody](), "Error": jsonfile.Fields[client.Error](),
		"Terms": jsonfile.Fields[competition.Terms](), "Competition": jsonfile.Fields[competition.Competition](),
		"CompetitionList": jsonfile.Fields[httpapi.CompetitionList](), "Job": jsonfile.Fields[client.Job](),
		"Receipt": jsonfile.Fields[httpapi.Receipt](), "Verdict": jsonfile.Fields[httpapi.Verdict](),
		"Result": jsonfile.Fields[competition.Result](), "Dispute": jsonfile.Fields[competition.Dispute](),
		"ResultPage": jsonfile.Fields[httpapi.ResultPage](), "Standings": jsonfile.Fields[competition.Standings](),
		"MatchFile": jsonfile.Fields[competition.MatchFile](), "Ruling": jsonfile.Fields[competition.Ruling](),
		"Decision": jsonfile.Fields[competition.Decision](),
		"Player":   jsonfile.Fields[competition.Player](), "Opponent": jsonfile.Fields[standings.Opponent](),
	} {
		if got := slices.Sorted(slices.Values(fieldsOf(name))); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s is described with %v, and has %v", name, got, want)
		}
	}
}

func TestTokensGuardTheirRoutesAndAreNeverLogged(t *testing.T) {
	s := startCup(t)
	fill := strings.NewReplacer("{id}", cup, "{match}", idOf(finalMatch()).String())
	for _, r := range append(s.api(), s.pages()...) {
		if r.role == anyone {
			continue
		}
		route := fill.Replace(r.pattern)
		for _, token := range []string{"", "wrong", adminToken, proverToken, s.Tokens[r.role] + "x"} {
			if got := s.askAs(token, route+"?token="+token, "{}"); (got.status != http.StatusUnauthorized) != (token == s.Tokens[r.role]) {
				t.Errorf("%s with %q gives %s", route, token, got)
			}
		}
		basic := &http.Request{Header: http.Header{}}
		basic.SetBasicAuth("", s.Tokens[r.role])
		if got := s.ask(route, "{}", "Authorization", basic.Header.Get("Authorization")); (got.status == http.StatusUnauthorized) != strings.Contains(route, "/v1/") {
			t.Errorf("%s with a browser's password gives %s", route, got)
		}
	}
	check(s.stop())
	if log := s.log.String(); strings.Contains(log, adminToken) || strings.Contains(log, proverToken) || !strings.Contains(log, `"status":401`) {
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
