package server

import (
	"fmt"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/competition"
)

func (s *site) expectOnLeaguePage(path string, texts ...string) {
	s.Helper()
	page := s.ask("GET /competitions/league"+path, "").body
	for _, text := range texts {
		if !strings.Contains(page, text) {
			s.Errorf("the page %q lacks %q: %s", path, text, page)
		}
	}
}

func (p party) pagePath() string { return fmt.Sprintf("/tables/%x", p[0].ticket.Table[:]) }

func TestAMatchInProgressIsListedAndWatched(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"))
	p := s.begin(hostileNames[0], "Bo")
	watch := p.pagePath() + "/watch"
	s.expectOnLeaguePage("",
		`href="/competitions/league/play"`, `href="/competitions/league`+watch+`"`, "1 hour for each action",
		"competition join league --to "+s.url, "match find --to "+s.url,
	)
	s.expectOnLeaguePage("/play?invitation=x", "You are invited to play Arena")
	s.expectOnLeaguePage(p.pagePath(), fmt.Sprintf(`data-table="%x"`, p[0].ticket.Table[:]))
	s.expectOnLeaguePage(watch, "&lt;script&gt;", "data-refresh")

	p[1].act(typedResign)
	p.result()
	s.expectOnLeaguePage(watch+"?step=last", "wins by resignation", "/matches/"+p.match().String())
	if strings.Contains(s.ask("GET /competitions/league"+watch, "").body, "data-refresh") {
		t.Error("the page of a counted match goes on refreshing")
	}
	must(s.admin.Create(t.Context(), cupTerms()))
	s.expect(s.ask("GET /competitions/cup"+watch, ""), "404")
}

func TestAPageShowsNoMatchThatTheRelayHides(t *testing.T) {
	skipIfShort(t)
	private := leagueTerms("arena")
	private.NoSpectators = true
	for _, terms := range []competition.Terms{private, leagueTerms("wolf")} {
		s := startLeague(t, terms, unproved)
		p := s.begin("Ada", "Bo")
		s.expect(s.ask("GET /competitions/league"+p.pagePath()+"/watch", ""), "403")
		if page := s.ask("GET /competitions/league", "").body; strings.Contains(page, "/watch") {
			t.Errorf("a match of %s has a link to watch it", terms.Game)
		}
	}
}
