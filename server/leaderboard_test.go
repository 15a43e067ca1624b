package server

import (
	"crypto/sha256"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	outer "github.com/consensys/gnark/backend/groth16/bw6-761"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/wolf"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

// rerandomised returns another valid proof of the same fold, as anyone could.
func rerandomised(proof *aggregator.Proof, factor int64) *aggregator.Proof {
	p := must(snark.DecodeProof(ecc.BW6_761, proof.Proofs[0])).(*outer.Proof)
	p.Ar.ScalarMultiplication(&p.Ar, big.NewInt(factor))
	p.Bs.ScalarMultiplication(&p.Bs, new(big.Int).ModInverse(big.NewInt(factor), ecc.BW6_761.ScalarField()))
	other := *proof
	other.Proofs = []aggregator.Groth16{snark.EncodeProof(p)}
	return &other
}

func TestMatchCountsOnce(t *testing.T) {
	dir := t.TempDir()
	s := start(t, nil, dir)
	must(s.admin.Create(t.Context(), cupTerms()))
	uploads := []*aggregator.Proof{finalProof(), finalProof(), forfeit(finalSeats(), 1), forfeit(finalSeats(), 1)}
	for factor := range int64(12) {
		uploads = append(uploads, rerandomised(finalProof(), factor+2))
	}
	var all sync.WaitGroup
	answers := make([]string, len(uploads))
	for i, proof := range uploads {
		all.Go(func() { answers[i] = s.upload(proof).String() })
	}
	all.Wait()
	slices.Sort(answers)
	if !slices.Equal(answers, append(slices.Repeat([]string{"200"}, len(uploads)-1), "201")) {
		t.Errorf("the answers are %v", answers)
	}
	s.expectTable("red:1-0-0 blue:0-0-1")

	check(s.stop())
	s = start(t, nil, dir)
	s.expect(s.upload(rerandomised(finalProof(), 99)), "200")
	s.expectTable("red:1-0-0 blue:0-0-1")
}

func TestBareRivalProofIsOnlyKeptAndVoidOutlastsUploads(t *testing.T) {
	dir := t.TempDir()
	s := start(t, nil, dir)
	must(s.admin.Create(t.Context(), cupTerms()))
	match := idOf(finalMatch())
	rival := forfeit(finalSeats(), 0)
	s.expect(s.upload(finalProof()), "201")
	s.expect(s.upload(rival), "409 dispute")
	s.expect(s.upload(forfeit(finalSeats(), 0)), "409 dispute")
	s.expectTable("red:1-0-0 blue:0-0-1")

	result := must(s.public.Result(t.Context(), cup, match))
	proofs := fmt.Sprintf("GET /v1/competitions/cup/matches/%s/proof", match)
	if len(result.Disputes) != 1 || *result.Disputes[0].Winner != 1 {
		t.Errorf("the disputes are %+v", result.Disputes)
	}
	if file := s.ask(proofs, "").body; file != fileOf(finalProof()) || sha256.Sum256([]byte(file)) != result.Proof {
		t.Error("the download is not the counted proof")
	}
	if s.ask(proofs+"?dispute=1", "").body != fileOf(rival) {
		t.Error("the evidence is not the first rival proof")
	}
	s.expect(s.ask(proofs+"?dispute=2", ""), "404 not_found")

	must(s.admin.Void(t.Context(), cup, match))
	must(s.admin.Void(t.Context(), cup, match))
	s.expectTable("")
	check(s.stop())
	s = start(t, nil, dir)
	s.expect(s.upload(finalProof()), "422 void")
	s.expectTable("")
	if audit := s.audit(); !slices.Equal(audit.Void, []game.Digest{match}) {
		t.Errorf("the void matches are %v", audit.Void)
	}
}

func verifier() aggregator.Verifier {
	return aggregator.Verifier{Games: games, Keys: keySet.Verifier()}
}

func TestTournamentIsAnsweredMatchByMatch(t *testing.T) {
	s := startCup(t)
	must(s.admin.Amend(t.Context(), cup, competition.Patch{"max_per_pair": jsontext.Value("2")}))
	known := seat(red, blue)
	disputed := seat(blue, red)
	s.expect(s.upload(forfeit(known, 1)), "201")
	s.expect(s.upload(forfeit(disputed, 0)), "201")

	options := func(old, new string) func(*game.Seating) {
		return func(s *game.Seating) { s.Options = jsontext.Value(strings.Replace(duel, old, new, 1)) }
	}
	entries := []struct {
		match *game.Hotseat
		want  string
	}{
		{known, "200"},
		{disputed, "409 dispute"},
		{seat(red, blue), "422 pair_limit"},
		{seat(green, blue), "201"},
		{seat(green, blue), "201"},
		{seat(blue, green), "422 pair_limit"},
		{seat(red, stranger), "422 not_on_roster"},
		{seat(red, green, func(s *game.Seating) { s.Context = "Cup" }), "422 wrong_context"},
		{seat(red, green, func(s *game.Seating) { s.Referee = nil }), "422 wrong_referee"},
		{seat(red, green, func(s *game.Seating) { s.Referee = stranger }), "422 wrong_referee"},
		{seat(red, green, options(`"swordsman"`, `"swordsman", "health": 1`)), "422 custom_setup"},
		{seat(red, green, options(`"archer"}`, `"hero"}, {"id": 3, "seat": 0, "x": 0, "y": 0, "unit": "hero"}`)), "422 custom_setup"},
	}
	var plans []*aggregator.Plan
	for _, e := range entries {
		plans = append(plans, planOf(play(e.match, resign(1)), aggregator.Selection{}))
	}
	proof := provePlan(must(aggregator.Tournament(plans)), executor)
	receipt := must(s.public.Submit(t.Context(), cup, proof))
	for i, verdict := range receipt.Matches {
		got := answer{status: verdict.Status, body: string(must(json.Marshal(verdict)))}
		s.expect(got, entries[i].want)
	}
	if receipt.Counted != 2 || len(receipt.Matches) != len(entries) {
		t.Errorf("it counted %d of %d", receipt.Counted, len(receipt.Matches))
	}
	s.expect(s.upload(proof), "200")
	if audit := s.audit(); len(audit.Counted) != 4 || len(audit.Passengers) != len(entries)-3 {
		t.Errorf("the audit counts %d, with %d passengers", len(audit.Counted), len(audit.Passengers))
	}
}

func TestTermsBindUploads(t *testing.T) {
	s := startCup(t)
	amend := func(patch string) answer { return s.askAs(adminToken, "PATCH /v1/competitions/cup", patch) }
	proof := forfeit(seat(red, stranger, func(s *game.Seating) {
		s.Referee = nil
		s.Options = jsontext.Value(strings.Replace(duel, `"archer"`, `"archer", "health": 1`, 1))
	}), 1)
	roster := must(json.Marshal(append(cupTerms().Roster, competition.Entrant{Name: "guest", Key: stranger.Public()})))
	for _, step := range []struct{ patch, want string }{
		{`{"opens": "2999-01-01T00:00:00Z"}`, "422 not_open"},
		{`{"opens": null, "closes": "2001-01-01T00:00:00Z"}`, "422 closed"},
		{`{"closes": null, "closed": true}`, "422 closed"},
		{`{"closed": false}`, "422 wrong_referee"},
		{`{"no_referee": true}`, "422 not_on_roster"},
		{`{"roster": ` + string(roster) + `}`, "422 custom_setup"},
		{`{"custom_setups": true}`, "201"},
		{`{"closed": true, "roster": []}`, "200"},
	} {
		s.expect(amend(step.patch), "200")
		s.expect(s.upload(proof), step.want)
	}
	s.expectTable("red:1-0-0 guest:0-0-1")

	c := must(s.public.Competition(t.Context(), cup))
	if err := c.CheckEligible(games, must(game.NewSetup(wolf.Game, nil, strings.NewReader(duel)))); must(refusal(err)).Code != "wrong_game" {
		t.Errorf("another game gives %v", err)
	}
}

func refusal(err error) (*client.Error, error) {
	if refusal, ok := httpapi.AsError(err); ok {
		return refusal, nil
	}
	return nil, fmt.Errorf("not a refusal: %w", err)
}

func TestBadTermsAreNamed(t *testing.T) {
	s := startCup(t)
	entrant := func(name string, key fmt.Stringer) string { return fmt.Sprintf(`{"name": %q, "key": "%s"}`, name, key) }
	for patch, want := range map[string]string{
		`{"id": "other"}`:              "cannot change",
		`{"rooster": []}`:              "rooster",
		`{"rooster": null}`:            "rooster",
		`{"roster": null}`:             "roster",
		`{"referee": null}`:            "no_referee",
		`{"max_per_pair": -1}`:         "max_per_pair",
		`{"context": "mine"}`:          "context",
		`{"setups": [{"pieces": []}]}`: "setup 1 is refused",
		`[]`:                           "object",
		`{"opens": "2030-01-01T00:00:00Z", "closes": "2029-01-01T00:00:00Z"}`:                 "before it opens",
		`{"roster": [` + entrant(" ", red.Public()) + `]}`:                                    "needs a name",
		`{"roster": [` + entrant("a", keys.Digest{1}) + `]}`:                                  "prime order",
		`{"roster": [` + entrant("a", referee.Public()) + `]}`:                                "referee",
		`{"roster": [` + entrant("a", red.Public()) + `,` + entrant("b", red.Public()) + `]}`: "twice",
	} {
		if got := s.askAs(adminToken, "PATCH /v1/competitions/cup", patch); got.status != http.StatusBadRequest || !strings.Contains(got.body, want) {
			t.Errorf("%s gives %d %s", patch, got.status, got.body)
		}
	}
	create := func(id, game string) answer {
		return s.askAs(adminToken, "POST /v1/competitions", fmt.Sprintf(`{"id": %q, "game": %q, "no_referee": true, "roster": []}`, id, game))
	}
	s.expect(create(cup, "arena"), "409 exists")
	s.expect(create("a/b", "arena"), "400 bad_terms")
	s.expect(create("chess", "chess"), "400 bad_terms")
}

func TestOtherKeysCannotServeACompetition(t *testing.T) {
	s := startCup(t)
	other := s.Config
	other.Keys = foreignExecutor().Keys
	if _, err := New(other); !errors.Is(err, keys.ErrMismatch) {
		t.Errorf("starting with other keys gives %v", err)
	}
	must(s.admin.Amend(t.Context(), cup, competition.Patch{"closed": jsontext.Value("true")}))
	if _, err := New(other); err != nil {
		t.Errorf("a closed competition stops a server with new keys: %v", err)
	}
}

var foreignExecutor = sync.OnceValue(func() *aggregator.Local {
	foreign := &aggregator.Local{Keys: must(keys.Open(home, "foreign", keys.Options{Make: true}))}
	provePlan(planOf(play(seat(red, blue), resign(0)), aggregator.Selection{Action: 1}), foreign)
	return foreign
})

func TestPagesOfResultsAddUpToTheStandings(t *testing.T) {
	s := startCup(t)
	for i, h := range []*game.Hotseat{seat(red, blue), seat(red, blue), seat(blue, green), seat(green, red), seat(red, green)} {
		s.expect(s.upload(forfeit(h, min(i, 1))), "201")
	}
	s.expectTable("blue:2-0-1 red:2-0-2 green:1-0-2")

	results := aggregator.Results{}
	for after, pages := "", 1; ; pages++ {
		var page httpapi.ResultPage
		check(json.Unmarshal([]byte(s.ask("GET /v1/competitions/cup/matches?limit=2&after="+after, "").body), &page))
		for _, result := range page.Matches {
			proof := must(s.public.Proof(t.Context(), cup, result.Match))
			check(verifier().Verify(proof))
			must(results.Add(proof.Claim.Matches[0].Summary))
		}
		after = page.Next
		if after == "" {
			if pages != 3 || len(results) != 5 {
				t.Fatalf("%d pages have %d results", pages, len(results))
			}
			break
		}
	}
	for _, row := range standings.Tally(slices.Collect(maps.Values(results)), nil) {
		player := must(s.public.Player(t.Context(), cup, row.Key))
		if player.Record != row.Record || len(player.Opponents) != 2 || player.Opponents[0].Wins+player.Opponents[1].Wins != row.Wins {
			t.Errorf("the server has %+v, and the proofs give %+v", player, row)
		}
	}
	if page := s.ask("GET /v1/competitions/cup/standings?offset=1&limit=1", "").body; strings.Count(page, `"rating"`) != 1 || !strings.Contains(page, `"red"`) {
		t.Errorf("the second row is %s", page)
	}
}

func TestAuditCatchesFalseArithmetic(t *testing.T) {
	s := startCup(t)
	s.expect(s.upload(finalProof()), "201")
	for lie, want := range map[[2]string]error{
		{`"wins":1`, `"wins":1`}:         nil,
		{`"wins":1`, `"wins":2`}:         competition.ErrAudit,
		{`"rating":15`, `"rating":19`}:   competition.ErrAudit,
		{`"void":false`, `"void": true`}: competition.ErrAudit,
		{`"winner": 0`, `"winner": 1`}:   aggregator.ErrInvalid,
		{`"id":"cup"`, `"id":"cap"`}:     competition.ErrAudit,
	} {
		if err := s.auditThroughLiar(lie[0], lie[1]); !errors.Is(err, want) {
			t.Errorf("%s for %s gives %v", lie[1], lie[0], err)
		}
	}
}

// auditThroughLiar audits the cup through a proxy that replaces texts, given in pairs.
func (s *site) auditThroughLiar(truthsAndLies ...string) error {
	honest := httputil.NewSingleHostReverseProxy(must(url.Parse(s.url)))
	liar := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		truth := httptest.NewRecorder()
		honest.ServeHTTP(truth, r)
		fmt.Fprint(w, strings.NewReplacer(truthsAndLies...).Replace(truth.Body.String()))
	}))
	defer liar.Close()
	_, err := competition.Auditor{Source: must(client.New(liar.URL)), Verifier: verifier()}.Audit(s.Context(), cup)
	return err
}

var hostileNames = []string{`<script>alert("x")</script><img src=x onerror=alert(1)>`, `=HYPERLINK("http://x","y");+1`, "\u202e\"',\r\n@a" + strings.Repeat("w", 80)}

func hostileTerms() competition.Terms {
	terms := cupTerms()
	for i, name := range hostileNames {
		terms.Roster[i].Name = name
	}
	return terms
}

func TestNamesStayText(t *testing.T) {
	s := start(t, nil, t.TempDir())
	must(s.admin.Create(t.Context(), hostileTerms()))
	s.expect(s.upload(finalProof()), "201")
	for _, page := range []string{"", "/players/" + red.Public().String(), "/players/" + blue.Public().String(), "/matches/" + idOf(finalMatch()).String()} {
		got := s.ask("GET /competitions/cup"+page, "")
		if strings.Contains(got.body, "<script") || strings.Contains(got.body, "<img") || !strings.Contains(got.body, "&lt;script&gt;") {
			t.Errorf("the page %q does not show the name as text: %s", page, got.body)
		}
	}
	if got := s.ask("GET /competitions/%3Cscript%3E", ""); got.status != http.StatusNotFound || strings.Contains(got.body, "<script") {
		t.Errorf("a missing page is %d: %s", got.status, got.body)
	}
	rows := must(csv.NewReader(strings.NewReader(s.ask("GET /v1/competitions/cup/standings?format=csv", "").body)).ReadAll())
	if len(rows) != 4 || rows[1][1] != hostileNames[0] || rows[2][1] != `'=HYPERLINK("http://x","y");'+1` || !strings.Contains(rows[3][1], "\n'@a") {
		t.Errorf("the CSV is %q", rows)
	}
}

// The rows of tables are part of the store's format, so these must always load.
func TestStoredRowsKeepTheirFormat(t *testing.T) {
	dir := t.TempDir()
	hex := strings.Repeat("0", 63)
	store := must(storage.Open(dir, storage.Options{}))
	check(store.Commit(
		storage.Table[jsontext.Value]("competition").Put(cup, fmt.Appendf(nil,
			`{"id":"cup","game":"arena","no_referee":true,"roster":[{"name":"red","key":"%s1"}],"rules_version":1,"keys":[],"created":"2027-01-01T00:00:00Z"}`, hex)),
		storage.Table[jsontext.Value]("result").Put(cup+"/"+hex+"3", fmt.Appendf(nil,
			`{"match":"%[1]s3","players":["%[1]s1","%[1]s2"],"finished":true,"winner":0,"ended_by":"play","void":false}`, hex)),
	))
	check(store.Close())
	start(t, nil, dir).expectTable("red:1-0-0 :0-0-1")
}
