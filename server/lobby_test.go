package server

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/player/wire"
)

const signUpRoute = "POST /v1/competitions/league/signups"

func TestASignedRequestServesOnceAndForOneThing(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"))
	request := s.signed(wire.Request{Purpose: wire.SignUp, Name: "Ada"}, red)
	s.expect(s.ask(signUpRoute, strings.Replace(request, "Ada", "Eve", 1)), "401 bad_request")
	s.expect(s.ask("POST /v1/competitions/league/queue", request), "401 bad_request")
	s.expect(s.ask("POST /v1/competitions/none/signups", request), "404 not_found")
	must(s.admin.Create(t.Context(), cupTerms()))
	s.expect(s.ask("POST /v1/competitions/cup/signups", request), "401 bad_request")
	s.expect(s.ask(signUpRoute, request), "201")
	s.expect(s.ask(signUpRoute, request), "401 bad_challenge")

	if again := must(s.public.SignUp(t.Context(), s.league(), "Another", red)); again.Name != "Ada" {
		t.Errorf("a second sign-up gives the name %q", again.Name)
	}
	_, err := s.public.SignIn(t.Context(), s.league(), stranger)
	s.expectRefusal(err, competition.CodeNotOnRoster)
	_, err = s.public.Find(t.Context(), s.league(), "", stranger, nil)
	s.expectRefusal(err, competition.CodeNotOnRoster)
	_, err = s.public.SignUp(t.Context(), must(s.public.Competition(t.Context(), cup)), "Eve", stranger)
	s.expectRefusal(err, competition.CodeSignupClosed)
	s.expect(s.ask(signUpRoute, strings.Repeat(" ", maxLiveBodyBytes+1)), "413 too_large")
}

func TestAClientCannotFloodTheRoster(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"), func(c *Config) { c.SignupRate = 2 })
	ada := s.signUp("Ada")
	s.signUp("Bo")
	got := s.ask(signUpRoute, s.signed(wire.Request{Purpose: wire.SignUp, Name: "Cy"}, green))
	if got.String() != "429 rate_limited" || got.header.Get("Retry-After") != "1800" {
		t.Errorf("a third sign-up gives %s, and a wait of %s", got, got.header.Get("Retry-After"))
	}
	must(s.public.SignUp(t.Context(), s.league(), "Ada", ada.me.Signer))
}

func (s *site) awaitTable(ticket wire.Ticket) wire.TableID {
	for ticket.Table == nil {
		got := s.ask("GET /v1/tickets/"+ticket.ID, "")
		if got.status != http.StatusOK {
			s.Fatalf("the ticket gives %s", got.body)
		}
		check(json.Unmarshal([]byte(got.body), &ticket))
	}
	return *ticket.Table
}

func TestAnInvitationPairsOnlyItsHolders(t *testing.T) {
	terms := leagueTerms("arena")
	terms.MaxPerPair = 1
	s := startLeague(t, terms, unproved)
	ada := s.signUp("Ada")
	bo := s.signUp("Bo")
	cy := s.signUp("Cy")
	public, _ := cy.enter("")
	p := pair(wire.NewInvitation(), ada, bo)
	if waiting := must(s.public.Tables(t.Context(), league, nil)).Waiting; waiting != 1 {
		t.Errorf("%d are waiting", waiting)
	}

	// A player who never heard of their table gets it again, until they have consented to it.
	if again, _ := ada.enter(""); again.Table == nil || *again.Table != *ada.ticket.Table {
		t.Errorf("the ticket is %+v", again)
	}
	p.settle()

	// The match under way uses up the pair's limit, so each can meet only the third player.
	ada.enter("rematch")
	_, refused := bo.enter("rematch")
	s.expect(refused, "422 pair_limit")
	s.ask("DELETE /v1/tickets/"+public.ID, "")
	first, _ := ada.enter("")
	bo.enter("")
	third, _ := cy.enter("")
	if s.awaitTable(first) != s.awaitTable(third) {
		t.Error("the player who waited longest was passed over")
	}
}

func TestAPlayerLeavesTheQueue(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"))
	ada := s.signUp("Ada")
	first, _ := ada.enter("")
	ctx, giveUp := context.WithCancel(t.Context())
	_, err := s.public.Find(ctx, s.league(), "", ada.me.Signer, func(second wire.Ticket) {
		if second.ID != first.ID || second.Waiting != 1 {
			t.Errorf("a second tab has the ticket %+v", second)
		}
		giveUp()
	})
	if err == nil || s.lobby.Waiting(league) != 0 {
		t.Errorf("after %v, %d are waiting", err, s.lobby.Waiting(league))
	}
	s.expect(s.ask("GET /v1/tickets/"+first.ID, ""), "409 left_queue")
	s.expect(s.ask("GET /v1/tickets/none", ""), "404 not_found")

	waiting, _ := ada.enter("")
	must(s.admin.Amend(t.Context(), league, competition.Patch{"closed": []byte("true")}))
	s.expect(s.ask("GET /v1/tickets/"+waiting.ID, ""), "422 closed")
	check(s.stop())
	if containsAny(s.log.String(), first.ID, string(first.Pass)) {
		t.Errorf("a ticket is in the log: %s", s.log)
	}
}

func TestLiveMatchesAndStreamsAreLimited(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"), unproved, func(c *Config) { c.MaxLive = 1 })
	p := s.begin("Ada", "Bo")
	_, refused := s.signUp("Cy").enter("")
	s.expect(refused, "429 queue_full")

	var held streams
	client := parseAddr("192.0.2.1")
	check(held.add(client, asPlayer, 1))
	s.expectRefusal(held.add(client, asSpectator, 1), httpapi.CodeRateLimited)
	for range maxStreams {
		check(s.limits.streams.add(client, asSpectator, 0))
	}
	path := p[0].tablePath() + "/events"
	s.expect(s.ask("GET "+path, ""), "429 busy")
	if status, _ := s.openStream(path + "?pass=" + string(p[0].ticket.Pass)); status != http.StatusOK {
		t.Errorf("spectators have crowded a player out, with %d", status)
	}
}

func TestOnlyAllowedOriginsAreLetIn(t *testing.T) {
	const studio = "https://games.example"
	s := startLeague(t, leagueTerms("arena"), func(c *Config) {
		c.Origins = []string{must(ParseOrigin("HTTPS://Games.example:443/"))}
	})
	for origin, want := range map[string]string{studio: studio, studio + ".example": "", "null": ""} {
		for _, route := range []string{"GET /v1/competitions", "GET /v1/nothing", "OPTIONS /v1/challenges"} {
			got := s.ask(route, "", "Origin", origin, "Access-Control-Request-Method", "POST")
			if allowed := got.header.Get("Access-Control-Allow-Origin"); allowed != want {
				t.Errorf("%s from %s allows %q", route, origin, allowed)
			}
		}
	}
	s.expect(s.ask("OPTIONS /v1/challenges", "", "Origin", studio, "Access-Control-Request-Method", "POST"), "204")
	for _, bad := range []string{"", "games.example", studio + "/play", "https://*.example"} {
		if origin, err := ParseOrigin(bad); err == nil {
			t.Errorf("%q is taken for the origin %q", bad, origin)
		}
	}
}
