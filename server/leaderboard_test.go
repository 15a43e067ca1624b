package server

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	groth16 "github.com/consensys/gnark/backend/groth16/bw6-761"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/snark"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

// rerandomized returns another valid proof of the same fold, as anyone could.
func rerandomized(proof *aggregator.Proof, factor int64) *aggregator.Proof {
	p := must(snark.DecodeProof(ecc.BW6_761, proof.Proofs[0])).(*groth16.Proof)
	p.Ar.ScalarMultiplication(&p.Ar, big.NewInt(factor))
	inverse := new(big.Int).ModInverse(big.NewInt(factor), ecc.BW6_761.ScalarField())
	p.Bs.ScalarMultiplication(&p.Bs, inverse)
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
		uploads = append(uploads, rerandomized(finalProof(), factor+2))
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
	s.expect(s.upload(rerandomized(finalProof(), 99)), "200")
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

func TestTournamentIsAnsweredMatchByMatch(t *testing.T) {
	skipIfShort(t)
	s := startCup(t)
	s.amend("max_per_pair", "2")
	known := seat(red, blue)
	disputed := seat(blue, red)
	s.expect(s.upload(forfeit(known, 1)), "201")
	s.expect(s.upload(forfeit(disputed, 0)), "201")

	wounded := withDuelChanged(`"swordsman"`, `"swordsman", "health": 1`)
	twoHeroes := withDuelChanged(`"archer"}`, `"hero"}, {"id": 3, "seat": 0, "x": 0, "y": 0, "unit": "hero"}`)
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
		{seat(red, green, withContext("Cup")), "422 wrong_context"},
		{seat(red, green, withReferee(nil)), "422 wrong_referee"},
		{seat(red, green, withReferee(stranger)), "422 wrong_referee"},
		{seat(red, green, wounded), "422 custom_setup"},
		{seat(red, green, twoHeroes), "422 custom_setup"},
	}
	var plans []*aggregator.Plan
	for _, e := range entries {
		plans = append(plans, planOf(play(e.match, resign(1)), aggregator.Selection{}))
	}
	proof := provePlan(must(aggregator.Tournament(plans)), executor)
	receipt := must(s.public.Submit(t.Context(), cup, proof))
	for i, verdict := range receipt.Matches {
		got := answer{status: verdict.Status, body: jsonOf(verdict)}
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

func TestPagesOfResultsAddUpToTheStandings(t *testing.T) {
	skipIfShort(t)
	s := startCup(t)
	s.expect(s.upload(forfeit(seat(red, blue), 0)), "201")
	for _, h := range []*game.Hotseat{seat(red, blue), seat(blue, green), seat(green, red), seat(red, green)} {
		s.expect(s.upload(forfeit(h, 1)), "201")
	}
	s.expectTable("blue:2-0-1 red:2-0-2 green:1-0-2")

	results := aggregator.Results{}
	pages := 0
	for after := ""; pages == 0 || after != ""; pages++ {
		var page httpapi.ResultPage
		got := s.ask("GET /v1/competitions/cup/matches?limit=2&after="+after, "")
		check(json.Unmarshal([]byte(got.body), &page))
		for _, result := range page.Matches {
			proof := must(s.public.Proof(t.Context(), cup, result.Match))
			check(verifier().Verify(proof))
			must(results.Add(proof.Claim.Matches[0].Summary))
		}
		after = page.Next
	}
	if pages != 3 || len(results) != 5 {
		t.Fatalf("%d pages have %d results", pages, len(results))
	}
	for _, row := range standings.Tally(slices.Collect(maps.Values(results)), nil) {
		player := must(s.public.Player(t.Context(), cup, row.Key))
		against := player.Opponents
		if player.Record != row.Record || len(against) != 2 || against[0].Wins+against[1].Wins != row.Wins {
			t.Errorf("the server has %+v, and the proofs give %+v", player, row)
		}
	}
	second := s.ask("GET /v1/competitions/cup/standings?offset=1&limit=1", "").body
	if strings.Count(second, `"rating":`) != 1 || !strings.Contains(second, `"red"`) {
		t.Errorf("the second row is %s", second)
	}
}

// These rows lack every field that later releases added, and must always load.
func TestStoredRowsKeepTheirFormat(t *testing.T) {
	const competitionRow = `{"id":"cup","game":"arena","no_referee":true,"roster":[{"name":"red","key":"%s1"}],` +
		`"rules_version":1,"keys":[],"created":"2027-01-01T00:00:00Z"}`
	const resultRow = `{"match":"%[1]s3","players":["%[1]s1","%[1]s2"],` +
		`"finished":true,"winner":0,"ended_by":"play","void":false}`
	dir := t.TempDir()
	zeros := strings.Repeat("0", 63)
	store := must(storage.Open(dir, storage.Options{}))
	check(store.Commit(
		storage.Table[jsontext.Value]("competition").Put(cup, fmt.Appendf(nil, competitionRow, zeros)),
		storage.Table[jsontext.Value]("result").Put(cup+"/"+zeros+"3", fmt.Appendf(nil, resultRow, zeros)),
	))
	check(store.Close())
	start(t, nil, dir).expectTable("red:1-0-0 :0-0-1")
}
