package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player/wire"
)

func TestTwoStrangersPlayAndTheResultCounts(t *testing.T) {
	skipIfShort(t)
	s := startLeague(t, leagueTerms("arena"))
	p := s.begin("Ada", "Bo")
	agreed := p[0].live.Table().Match.Agreement

	var watched wire.Table
	var watching sync.WaitGroup
	watching.Go(func() {
		for update, err := range s.public.Table(*p[0].ticket.Table, "").Updates(t.Context(), 0) {
			check(err)
			for _, event := range update.Events {
				check(watched.Add(event))
			}
		}
	})

	p[0].act(typedMove)
	if job := s.awaitProved(p.match(), 1); job.Finished {
		t.Errorf("the job is %+v", job)
	}
	p[0].act(typedShot)
	p.settle()

	// Seat 0 signs another ending at the start. Only the server's own may count, before it is known and after.
	start := must(agreed.Begin(games, nil))
	quitting := must(start.Sign(resign(0), game.Party{Signer: p[0].me.Signer}))
	other := &game.Match{Agreement: agreed, Actions: []action.Signed{quitting}}
	otherProof := fileOf(proveFirst(other))
	s.expect(s.ask("POST /v1/competitions/league/proofs", otherProof), "409 live_match")
	s.expect(s.post(other), "409 live_match")

	// A competition that closes in mid-match still counts it.
	must(s.admin.Amend(t.Context(), league, competition.Patch{"closed": []byte("true")}))
	p[1].act(typedResign)
	result := p.result()
	if *result.Winner != 0 || result.Players[0] != p[0].key() {
		t.Errorf("the result is %+v", result)
	}
	s.expect(s.ask("POST /v1/competitions/league/proofs", otherProof), "409 live_match")
	own := s.ask(fmt.Sprintf("GET /v1/competitions/league/matches/%s/proof", p.match()), "").body
	s.expect(s.ask("POST /v1/competitions/league/proofs", own), "200")
	proof := must(aggregator.ReadProof(strings.NewReader(own)))
	check(verifier().Verify(proof))
	if len(p.result().Disputes) > 0 || slices.Contains(proof.Claim.Matches[0].Entries, nil) {
		t.Errorf("the result is %+v, and its entries are %v", p.result(), proof.Claim.Matches[0].Entries)
	}

	watching.Wait()
	if fileOf(&watched.Match) != fileOf(must(p[1].table().Match(t.Context()))) || len(watched.Match.Actions) != 3 {
		t.Errorf("a spectator saw %s", fileOf(&watched.Match))
	}
	s.expectRefusal(p[0].post(wire.Event{Action: &quitting}), httpapi.CodeTableClosed)
	s.expectMetrics(
		`turnfold_signups_total 2`,
		`turnfold_live_actions_total 3`,
		`turnfold_live_closed_total{stage="counted"} 1`,
		`turnfold_live_matches{stage="proving"} 0`,
	)
}

// awaitProved returns a live match's job once so many of its actions are proved.
func (s *site) awaitProved(match game.Digest, actions int) httpapi.Job {
	for {
		job, err := s.prover.Job(s.Context(), match)
		if !httpapi.HasCode(err, httpapi.CodeNotFound) && must(job, err).Proved == actions {
			return job
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func TestTheRelayTakesOnlyWhatMayComeNext(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"), unproved)
	p := pair("", s.signUp("Ada"), s.signUp("Bo"))
	p[0].catchUp()
	seating := p[0].live.Outbox()[0]
	s.expectRefusal(p[1].post(seating), httpapi.CodeUnauthorized)
	s.expectRefusal(p[1].post(wire.Event{Seated: &game.Player{Key: p[1].key()}}), httpapi.CodeOutOfOrder)
	s.expectRefusal(p[0].post(wire.Event{Seated: &game.Player{Key: p[0].key()}}), "bad_setup")
	s.expectRefusal(p[0].post(wire.Event{Consent: &wire.Consent{}}), httpapi.CodeOutOfOrder)
	s.expectRefusal(p[0].post(wire.Event{Closed: &wire.Closing{Stage: wire.Cancelled}}), httpapi.CodeBadFile)
	s.expectRefusal(p[0].post(wire.Event{}), httpapi.CodeBadFile)
	p[0].answer()
	recommitted := game.Player{Key: p[0].key(), Commitment: game.ContextDigest("another")}
	s.expectRefusal(p[0].post(wire.Event{Seated: &recommitted}), httpapi.CodeOutOfOrder)
	p[1].answer()

	p[0].catchUp()
	consent := *p[0].live.Outbox()[0].Consent
	for code, bad := range map[string][]wire.Consent{
		"bad_signature": {{Signature: consent.Signature}, {Signature: *consent.Entry, Entry: consent.Entry}},
		"out_of_order":  {{Seat: -1}, {Seat: 1}, {Seat: 2}},
	} {
		for _, c := range bad {
			s.expectRefusal(p[0].post(wire.Event{Consent: &c}), code)
		}
	}
	s.expectRefusal(p[0].post(wire.Event{Action: &action.Signed{Nonce: 1}}), httpapi.CodeOutOfOrder)
	p.settle()

	start := p[0].live.View().Position
	p[0].sign(typedMove)
	both := p[0].sign(typedShot)
	forged := *both[1].Pending
	forged.Signature = both[0].Action.Signature
	before := p[1].catchUp().Last
	s.expectRefusal(p[0].post(both[1]), httpapi.CodeOutOfOrder)
	s.expectRefusal(p[0].post(both[0], wire.Event{Pending: &forged}), "bad_signature")
	if p[1].catchUp().Last != before {
		t.Error("a part of a refused post was kept")
	}
	check(p[0].post(both...))
	check(p[0].post(both...))
	if update := p[1].catchUp(); update.Last != before+2 || update.Clock.Seat != 1 {
		t.Errorf("after a repeated post, the update is %+v", update)
	}

	// Neither an action nor a roll can be taken back.
	seat0 := game.Party{Signer: p[0].me.Signer}
	p[0].catchUp()
	for _, position := range []*game.Position{start, p[0].live.View().Position} {
		passing := must(position.Sign(pass(0), seat0))
		s.expectRefusal(p[0].post(wire.Event{Action: &passing}), httpapi.CodeForkedHistory)
	}
	byPlayer := must(p[0].live.View().Position.Sign(timeout(1), seat0))
	s.expectRefusal(p[0].post(wire.Event{Action: &byPlayer}), "bad_signature")
	p.settle()
	check(p[0].post(both...))
}

func TestAStreamResumesFromAnyEvent(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"), unproved)
	p := pair("", s.signUp("Ada"), s.signUp("Bo"))
	p[0].answer()
	p[1].answer()
	last := p[1].runOutClock().Last
	all := must(p[0].table().Read(t.Context(), 0)).Events

	route := "GET " + p[0].tablePath() + "/events"
	for after := range last + 1 {
		update := wire.Update{Events: all[after:], Last: last, Stage: wire.Cancelled, Match: new(p.match())}
		byQuery := s.ask(fmt.Sprintf("%s?after=%d", route, after), "")
		byHeader := s.ask(route+"?after=0", "", "Last-Event-ID", fmt.Sprint(after))
		want := fmt.Sprintf("retry: 1000\nid: %d\ndata: %s\n\n", last, jsonOf(update))
		if byQuery.body != want || byHeader.body != want {
			t.Errorf("after %d the streams are\n%s%swant\n%s", after, byQuery.body, byHeader.body, want)
		}
	}
	s.expect(s.ask(fmt.Sprintf("%s?after=%d", route, last+1), ""), "409 out_of_order")
	s.expect(s.ask(route+"?after=-1", ""), "400 usage")
	s.expect(s.ask(route, "", "Last-Event-ID", "x"), "400 usage")
	s.expect(s.ask("GET /v1/tables/x/events", ""), "404 not_found")
	s.expect(s.ask("GET /v1/tables/"+strings.Repeat("0", 32), ""), "404 not_found")
}

func TestStoppingEndsTheStreams(t *testing.T) {
	s := startLeague(t, leagueTerms("arena"), unproved)
	_, stream := s.openStream(s.begin("Ada", "Bo")[0].tablePath() + "/events")
	check(s.stop())
	if _, err := io.ReadAll(stream); err != nil {
		t.Errorf("the stream was cut, and not ended: %v", err)
	}
}

func TestPowerLossKeepsEveryAcknowledgedEvent(t *testing.T) {
	skipIfShort(t)
	disk := vfs.NewCrashableMem()
	s := startLeagueOn(t, disk, leagueTerms("arena"), unproved)
	p := pair("", s.signUp("Ada"), s.signUp("Bo"))
	crash := func(changes ...func(*Config)) {
		disk = disk.CrashClone(vfs.CrashCloneCfg{})
		check(s.stop())
		s = start(t, disk, "", changes...)
		p.moveTo(s)
	}
	// Each guest's client fails at any event that the server has acknowledged and then lost.
	for _, step := range []func(){
		func() { p[0].answer() },
		func() { p[1].answer() },
		func() { p[0].answer() },
		func() { p[0].act(typedMove) },
		func() { p[0].act(typedShot) },
		func() { p[1].answer() },
		func() { p[1].act(typedResign) },
	} {
		step()
		before := p[0].catchUp().Last
		crash(unproved)
		if after := p[0].catchUp().Last; after != before {
			t.Fatalf("of %d events, %d are left", before, after)
		}
	}
	crash()
	p.result()
	crash()
	if result := p.result(); *result.Winner != 0 || len(s.relay.List(league, nil)) > 0 {
		t.Errorf("the result is %+v, and the open tables are %v", result, s.relay.List(league, nil))
	}
}

// A brokenExecutor proves nothing.
type brokenExecutor struct{ aggregator.Executor }

func (brokenExecutor) ProveLeaves(
	context.Context, keys.Circuit, []game.Witness, func(int, aggregator.Groth16) error,
) error {
	return errors.New("/a/private/path is gone")
}

func TestAFailedProofIsToldAndTriedAgain(t *testing.T) {
	skipIfShort(t)
	disk := vfs.NewMem()
	s := startLeagueOn(t, disk, leagueTerms("arena"), func(c *Config) { c.Executor = brokenExecutor{executor} })
	p := s.begin("Ada", "Bo")
	p[0].act(typedResign)
	update := p[1].await(func(update wire.Update) bool { return update.Failure != "" })
	if update.Stage != wire.Proving || strings.Contains(update.Failure, "private") {
		t.Errorf("the update is %+v", update)
	}

	// A player who is removed meanwhile has a proof, but no result.
	must(s.board.RemovePlayer(league, p[0].key()))
	check(s.stop())
	p.moveTo(start(t, disk, ""))
	if closing := p[1].awaitClosing(); closing.Stage != wire.Uncounted || !strings.Contains(closing.Reason, "roster") {
		t.Errorf("the table closed with %+v", closing)
	}
}

func TestOnlyPlayersFollowAMatchWithNoSpectators(t *testing.T) {
	terms := leagueTerms("arena")
	terms.NoSpectators = true
	s := startLeague(t, terms, unproved)
	p := s.begin("Ada", "Bo")
	outsider := must(s.public.SignIn(t.Context(), s.league(), s.signUp("Cy").me.Signer)).Pass
	forged := p[0].key().String() + string(outsider[len(p[0].key().String()):])
	for _, route := range []string{"", "/events", "/match"} {
		route = "GET " + p[0].tablePath() + route
		s.expect(s.ask(route, ""), "403 no_watching")
		s.expect(s.askAs(string(outsider), route, ""), "403 no_watching")
		s.expect(s.askAs(forged, route, ""), "401 unauthorized")
	}
	s.expect(s.ask("GET "+p[0].tablePath()+"?pass="+string(p[1].ticket.Pass), ""), "200")
	listed := must(s.public.Tables(t.Context(), league, new(p[1].key()))).Tables
	if len(listed) != 1 || listed[0].Watchable || listed[0].Stage != wire.Playing {
		t.Errorf("the list is %+v", listed)
	}
}

func TestAMatchWithSecretsIsWatchedOnlyOnceItEnds(t *testing.T) {
	skipIfShort(t)
	s := startLeague(t, leagueTerms("wolf"))
	p := s.begin("Ada", "Bo")
	hiding := *p[0].sign(`{"kind": "hide", "sheep": 5}`)[0].Action
	unproven := hiding
	unproven.Proof = nil
	s.expectRefusal(p[0].post(wire.Event{Action: &unproven}), "bad_proof")
	p.settle()
	s.expect(s.ask("GET "+p[0].tablePath(), ""), "403 no_watching")
	p[1].act(typedResign)
	s.expect(s.ask("GET "+p[0].tablePath(), ""), "200")
	if result := p.result(); *result.Winner != 0 {
		t.Errorf("the result is %+v", result)
	}

	// A match that was played under another key is told how to get the server's.
	m := &game.Match{Agreement: game.Agreement{Setup: p[0].live.Table().Match.Setup}}
	m.Setup.ActionKey = &game.KeyDigest{1}
	for _, g := range p {
		m.Consents = append(m.Consents, must(must(m.Setup.Begin(games)).Consent(g.me.Signer)))
	}
	if got := s.post(m); got.String() != "422 key_mismatch" || !strings.Contains(got.body, "keys import URL") {
		t.Errorf("a match under other keys gives %s", got.body)
	}
}

func TestSealedMovesAreRelayed(t *testing.T) {
	skipIfShort(t)
	s := startLeague(t, leagueTerms(blindBids.Name), unproved)
	p := s.begin("Ada", "Bo")
	p[1].act(`{"kind": "bid", "amount": 5}`)
	p[0].act(`{"kind": "bid", "amount": 3}`)
	p.settle()
	outcome := p[0].live.View().Position.Outcome()
	if p[0].catchUp().Stage != wire.Proving || *outcome.Winner != 1 {
		t.Errorf("the outcome is %+v", outcome)
	}
}

// FuzzPost sends anything to a table that awaits a move, which must still replay afterwards.
func FuzzPost(f *testing.F) {
	s := startLeague(f, leagueTerms("arena"), unproved)
	p := s.begin("Ada", "Bo")
	p[0].sign(typedMove)
	f.Add(jsonOf(wire.Post{Events: p[0].sign(typedShot)}))
	f.Add(jsonOf(wire.Post{Events: must(p[0].table().Read(f.Context(), 0)).Events[1:]}))
	f.Add(`{"events": [{"action": null}, {"pending": {"nonce": -1, "seat": 9, "kind": "move"}}]}`)
	table, _, err := s.relay.Table(*p[0].ticket.Table)
	check(err)
	routes := s.handler()
	f.Fuzz(func(t *testing.T, body string) {
		w := httptest.NewRecorder()
		routes.ServeHTTP(w, httptest.NewRequest(http.MethodPost, p[0].tablePath()+"/events", strings.NewReader(body)))
		checkShape(t, answer{status: w.Code, header: w.Header(), body: w.Body.String()})
		if _, err := table.Match().Replay(games, nil, nil); err != nil {
			t.Error(err)
		}
	})
}
