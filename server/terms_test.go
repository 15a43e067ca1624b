package server

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/storage"
)

const lopsided = `{"max_turns": 1, "pieces": [
	{"id": 1, "seat": 0, "x": 0, "y": 0, "unit": "archer"}, {"id": 2, "seat": 0, "x": 1, "y": 0, "unit": "archer"},
	{"id": 3, "seat": 1, "x": 9, "y": 9, "unit": "peasant"}]}`

func withOptions(options string) func(*game.Seating) {
	return func(s *game.Seating) { s.Options = jsontext.Value(options) }
}

func TestAResultCountsOnlyOnTheServerThatItWasPlayedFor(t *testing.T) {
	asReleased := func(c *Config) { c.NewContext = nil }
	ours := startCup(t, asReleased)
	theirs := startCup(t, asReleased)
	context := must(ours.public.Competition(t.Context(), cup)).Context
	proof := forfeit(seat(red, blue, func(s *game.Seating) { s.Context = context }), 1)
	ours.expect(ours.upload(proof), "201")
	theirs.expect(theirs.upload(proof), "422 wrong_context")
	ours.expect(ours.upload(finalProof()), "422 wrong_context")

	amended := must(ours.admin.Amend(t.Context(), cup, competition.Patch{"max_per_pair": jsontext.Value("9")}))
	if amended.Context != context || competition.IDOf(context) != cup || len(ours.audit().Counted) != 1 {
		t.Errorf("the context %q became %q", context, amended.Context)
	}
	ours.expectOnPage("", context)
}

func TestSetupsArePinned(t *testing.T) {
	s := start(t, nil, t.TempDir())
	terms := cupTerms()
	terms.Setups = nil
	fair := must(s.admin.Create(t.Context(), terms)).Setups[0]
	unfair := proveFirst(play(seat(red, blue, withOptions(lopsided)), pass(0)))
	s.expect(s.upload(unfair), "422 custom_setup")
	s.expect(s.upload(forfeit(seat(red, blue, withOptions(string(fair))), 1)), "201")

	s.expect(s.askAs(adminToken, "PATCH /v1/competitions/cup", `{"setups": [`+duel+`,`+lopsided+`]}`), "200")
	s.expect(s.upload(unfair), "201")
	s.expect(s.upload(forfeit(seat(red, blue, withOptions(string(fair))), 1)), "422 custom_setup")

	// Another program may sign the options as they were typed.
	setup := seat(red, blue).Match.Setup
	setup.Options = jsontext.Value(duel)
	check(must(s.public.Competition(t.Context(), cup)).CheckEligible(games, setup))

	cleared := must(s.admin.Amend(t.Context(), cup, competition.Patch{"setups": jsontext.Value("null")}))
	if len(cleared.Setups) != 1 || string(cleared.Setups[0]) != string(must(arena.Game.FairOptions())) {
		t.Errorf("with its setups cleared it pins %s", cleared.Setups)
	}
}

func TestStoredCompetitionKeepsItsContextAndSetups(t *testing.T) {
	dir := t.TempDir()
	store := must(storage.Open(dir, storage.Options{}))
	check(store.Commit(storage.Table[jsontext.Value]("competition").Put(cup, fmt.Appendf(nil,
		`{"id":"cup","game":"arena","referee":"%s","roster":%s,"rules_version":1,"keys":[],"created":"2027-01-01T00:00:00Z"}`,
		referee.Public(), jsonOf(cupTerms().Roster)))))
	check(store.Close())

	s := start(t, nil, dir, func(c *Config) { c.NewContext = nil })
	must(s.admin.Amend(t.Context(), cup, competition.Patch{"max_per_pair": jsontext.Value("9")}))
	s.expect(s.upload(finalProof()), "201")
	wounded := strings.Replace(duel, `"archer"`, `"archer", "health": 1`, 1)
	s.expect(s.upload(forfeit(seat(red, blue, withOptions(wounded)), 1)), "422 custom_setup")
}

func TestFormerPlayersKeepTheirNames(t *testing.T) {
	dir := t.TempDir()
	s := start(t, nil, dir)
	must(s.admin.Create(t.Context(), cupTerms()))
	s.expect(s.upload(finalProof()), "201")
	for range 2 {
		must(s.admin.Amend(t.Context(), cup, competition.Patch{"roster": jsontext.Value(jsonOf(cupTerms().Roster[:1]))}))
	}
	check(s.stop())
	s = start(t, nil, dir)

	s.expectTable("red:1-0-0 blue:0-0-1")
	s.expect(s.upload(forfeit(seat(red, blue), 1)), "422 not_on_roster")
	for _, path := range []string{"", "/players/" + red.Public().String(), "/matches/" + idOf(finalMatch()).String()} {
		s.expectOnPage(path, "<bdi>blue</bdi>")
	}
	if csv := s.ask("GET /v1/competitions/cup/standings?format=csv", "").body; !strings.Contains(csv, "2,blue,") {
		t.Errorf("the CSV is %s", csv)
	}
	// Green never played, and leaves no trace.
	if a := s.audit(); len(a.Standings) != 2 || len(a.Competition.Former) != 1 {
		t.Errorf("the audit is %+v", a)
	}
}

func TestDamagedRecordFailsOnlyItsOwnRequest(t *testing.T) {
	s := startCup(t)
	s.expect(s.upload(finalProof()), "201")
	damaged := must(s.public.Result(t.Context(), cup, idOf(finalMatch())))
	check(s.Store.Commit(storage.Table[int]("evidence").Put(damaged.Proof.String(), 0)))

	s.expect(s.ask(fmt.Sprintf("GET /v1/competitions/cup/matches/%s/proof", damaged.Match), ""), "500 internal")
	s.expect(s.ask("GET /healthz", ""), "200")
	s.expect(s.upload(forfeit(seat(red, green), 1)), "201")
}
