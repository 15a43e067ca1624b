package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/wolf"
	"github.com/turnfold/turnfold/storage"
)

const lopsided = `{"max_turns": 1, "pieces": [
	{"id": 1, "seat": 0, "x": 0, "y": 0, "unit": "archer"}, {"id": 2, "seat": 0, "x": 1, "y": 0, "unit": "archer"},
	{"id": 3, "seat": 1, "x": 9, "y": 9, "unit": "peasant"}]}`

func TestAResultCountsOnlyOnTheServerThatItWasPlayedFor(t *testing.T) {
	asReleased := func(c *Config) { c.NewContext = nil }
	ours := startCup(t, asReleased)
	theirs := startCup(t, asReleased)
	context := must(ours.public.Competition(t.Context(), cup)).Context
	proof := forfeit(seat(red, blue, withContext(context)), 1)
	ours.expect(ours.upload(proof), "201")
	theirs.expect(theirs.upload(proof), "422 wrong_context")
	ours.expect(ours.upload(finalProof()), "422 wrong_context")

	amended := ours.amend("max_per_pair", "9")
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

	cleared := s.amend("setups", "null")
	if len(cleared.Setups) != 1 || string(cleared.Setups[0]) != string(must(arena.Game.FairOptions())) {
		t.Errorf("with its setups cleared it pins %s", cleared.Setups)
	}
}

func TestStoredCompetitionKeepsItsContextAndSetups(t *testing.T) {
	const row = `{"id":"cup","game":"arena","referee":"%s","roster":%s,` +
		`"rules_version":1,"keys":[],"created":"2027-01-01T00:00:00Z"}`
	dir := t.TempDir()
	store := must(storage.Open(dir, storage.Options{}))
	text := fmt.Appendf(nil, row, referee.Public(), jsonOf(cupTerms().Roster))
	check(store.Commit(storage.Table[jsontext.Value]("competition").Put(cup, text)))
	check(store.Close())

	s := start(t, nil, dir, func(c *Config) { c.NewContext = nil })
	s.amend("max_per_pair", "9")
	s.expect(s.upload(finalProof()), "201")
	wounded := withDuelChanged(`"archer"`, `"archer", "health": 1`)
	s.expect(s.upload(forfeit(seat(red, blue, wounded), 1)), "422 custom_setup")
}

func TestFormerPlayersKeepTheirNames(t *testing.T) {
	dir := t.TempDir()
	s := start(t, nil, dir)
	must(s.admin.Create(t.Context(), cupTerms()))
	s.expect(s.upload(finalProof()), "201")
	for range 2 {
		s.amend("roster", jsonOf(cupTerms().Roster[:1]))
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

func TestTermsBindUploads(t *testing.T) {
	s := startCup(t)
	amend := func(patch string) answer { return s.askAs(adminToken, "PATCH /v1/competitions/cup", patch) }
	wounded := withDuelChanged(`"archer"`, `"archer", "health": 1`)
	proof := forfeit(seat(red, stranger, withReferee(nil), wounded), 1)
	roster := jsonOf(append(cupTerms().Roster, competition.Entrant{Name: "guest", Key: stranger.Public()}))
	for _, step := range []struct{ patch, want string }{
		{`{"opens": "2999-01-01T00:00:00Z"}`, "422 not_open"},
		{`{"opens": null, "closes": "2001-01-01T00:00:00Z"}`, "422 closed"},
		{`{"closes": null, "closed": true}`, "422 closed"},
		{`{"closed": false}`, "422 wrong_referee"},
		{`{"no_referee": true}`, "422 not_on_roster"},
		{`{"roster": ` + roster + `}`, "422 custom_setup"},
		{`{"custom_setups": true}`, "201"},
		{`{"closed": true, "roster": []}`, "200"},
	} {
		s.expect(amend(step.patch), "200")
		s.expect(s.upload(proof), step.want)
	}
	s.expectTable("red:1-0-0 guest:0-0-1")

	c := must(s.public.Competition(t.Context(), cup))
	ofWolf := must(game.NewSetup(wolf.Game, nil, strings.NewReader(duel)))
	if err := c.CheckEligible(games, ofWolf); refusalIn(err).Code != "wrong_game" {
		t.Errorf("another game gives %v", err)
	}
}

func TestBadTermsAreNamed(t *testing.T) {
	s := startCup(t)
	entrant := func(name string, key fmt.Stringer) string {
		return fmt.Sprintf(`{"name": %q, "key": "%s"}`, name, key)
	}
	roster := func(entrants ...string) string { return `{"roster": [` + strings.Join(entrants, ",") + `]}` }
	for _, c := range []struct{ patch, want string }{
		{`{"id": "other"}`, "cannot change"},
		{`{"rooster": []}`, "rooster"},
		{`{"rooster": null}`, "rooster"},
		{`{"roster": null}`, "roster"},
		{`{"clock_seconds": 60}`, "must be the referee"},
		{`{"max_per_pair": -1}`, "max_per_pair"},
		{`{"context": "mine"}`, "context"},
		{`{"setups": [{"pieces": []}]}`, "setup 1 is refused"},
		{`[]`, "object"},
		{`{"opens": "2030-01-01T00:00:00Z", "closes": "2029-01-01T00:00:00Z"}`, "before it opens"},
		{roster(entrant(" ", red.Public())), "needs a name"},
		{roster(entrant("a", keys.Digest{1})), "prime order"},
		{roster(entrant("a", referee.Public())), "referee"},
		{roster(entrant("a", red.Public()), entrant("b", red.Public())), "twice"},
	} {
		got := s.askAs(adminToken, "PATCH /v1/competitions/cup", c.patch)
		if got.status != http.StatusBadRequest || !strings.Contains(got.body, c.want) {
			t.Errorf("%s gives %d %s", c.patch, got.status, got.body)
		}
	}
	create := func(id, game string) answer {
		terms := fmt.Sprintf(`{"id": %q, "game": %q, "no_referee": true, "roster": []}`, id, game)
		return s.askAs(adminToken, "POST /v1/competitions", terms)
	}
	s.expect(create(cup, "arena"), "409 exists")
	s.expect(create("a/b", "arena"), "400 bad_terms")
	s.expect(create("chess", "chess"), "400 bad_terms")
}

func TestOtherKeysCannotServeACompetition(t *testing.T) {
	skipIfShort(t)
	s := startCup(t)
	other := s.Config
	other.Keys = foreignKeys()
	if _, err := New(other); !errors.Is(err, keys.ErrMismatch) {
		t.Errorf("starting with other keys gives %v", err)
	}
	s.amend("closed", "true")
	if _, err := New(other); err != nil {
		t.Errorf("a closed competition stops a server with new keys: %v", err)
	}
}
