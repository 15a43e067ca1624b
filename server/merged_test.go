package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/server/backup"
)

const tableOfTheTournament = "green:1-0-0 red:1-0-0 blue:0-0-2"

func flatKeysOnly(circuit string, _ map[string]any) bool { return !competition.IsMergeCircuit(circuit) }

func (s *site) auditWith(v aggregator.Verifier) (*competition.Audit, error) {
	return competition.Auditor{Source: s.public, Verifier: v}.Audit(s.Context(), cup)
}

func (s *site) acceptMerged() answer {
	return s.askAs(adminToken, "PATCH /v1/competitions/cup", `{"merged_proofs": true}`)
}

func (s *site) expectSaid(got answer, want, text string) {
	s.Helper()
	s.expect(got, want)
	if !strings.Contains(got.body, text) {
		s.Errorf("the answer lacks %q: %s", text, got.body)
	}
}

func TestAMergedGameCountsAsItsFlatProofDoes(t *testing.T) {
	match := idOf(checkedIn.match("final"))
	var results []competition.Result
	for _, order := range [][]string{{"game", "flat"}, {"flat", "game"}} {
		s := checkedIn.serveMergedCup(t, t.TempDir())
		s.expect(s.upload(checkedIn.proof(order[0])), "201")
		s.expect(s.upload(checkedIn.proof(order[1])), "200")
		s.expectTable("red:1-0-0 blue:0-0-1")
		s.expectOnPage("", "Flat or merged", "lift/1", "join/1")
		s.expectOnPage("/matches/"+match.String(), "3 legal actions")
		if fileOf(must(s.public.Proof(t.Context(), cup, match))) != string(checkedIn.file(order[0])) {
			t.Errorf("the download is not the %s that was uploaded", order[0])
		}
		result := must(s.public.Result(t.Context(), cup, match))
		result.Evidence = competition.Evidence{}
		results = append(results, result)
	}
	if !reflect.DeepEqual(results[0], results[1]) {
		t.Errorf("the results differ: %+v", results)
	}
}

func TestAMergedTournamentIsCountedAuditedAndBackedUp(t *testing.T) {
	home := t.TempDir()
	s := checkedIn.serveMergedCup(t, home)
	var codes []string
	for _, verdict := range must(s.public.Submit(t.Context(), cup, checkedIn.proof("tournament"))).Matches {
		if verdict.Error != nil {
			codes = append(codes, verdict.Error.Code)
		}
	}
	if !slices.Equal(codes, []string{"wrong_game"}) {
		t.Errorf("the refusals are %v", codes)
	}
	check(s.stop())

	archive := filepath.Join(t.TempDir(), "league.zip")
	restored := filepath.Join(t.TempDir(), "home")
	must(backup.WriteFile(archive, home, filepath.Join(home, backup.Store)))
	must(backup.Restore(archive, restored))
	s = start(t, nil, filepath.Join(restored, backup.Store), func(c *Config) {
		c.Games = gamesWithNim
		c.Keys = must(keys.Open(restored, "league", keys.Options{}))
	})
	s.expectTable(tableOfTheTournament)
	s.expect(s.upload(checkedIn.proof("game")), "200")
	s.expectPins("arena/1/action", "fold/17", "lift/1", "join/1")
	a := must(s.auditWith(checkedIn.verifier()))
	if len(a.Counted) != 2 || !slices.Equal(a.Merged, a.Counted) || len(a.Passengers) != 1 || len(a.Ineligible) > 0 {
		t.Errorf("the audit is %+v", a)
	}
}

func TestAMergedProofIsDisputedAndDisputes(t *testing.T) {
	final := checkedIn.match("final")
	for _, order := range [][]string{{"game", "stolen-flat"}, {"stolen-flat", "game"}} {
		s := checkedIn.serveMergedCup(t, t.TempDir())
		s.expect(s.upload(checkedIn.proof(order[0])), "201")
		s.expect(s.upload(checkedIn.proof(order[1])), "409 dispute")
		s.expect(s.handIn(checkedIn.match("stolen")), "200")
		submission := must(s.public.SubmitMatch(t.Context(), cup, final, checkedIn.proof("game")))
		if !submission.HandedIn || submission.Ruling == nil {
			t.Errorf("the submission is %+v", submission)
		}
		s.expectTable("red:1-0-0 blue:0-0-1")
		if a := must(s.auditWith(checkedIn.verifier())); len(a.Merged) != 1 || len(a.Rulings) != 1 {
			t.Errorf("the audit is %+v", a)
		}
	}
}

func TestMergedProofsCountOnlyWhileTheTermsAcceptThem(t *testing.T) {
	s := checkedIn.serve(t, t.TempDir(), everyKey)
	must(s.admin.Create(t.Context(), cupTerms()))
	s.amend("max_per_pair", "5")
	// It is not enough that the key set has the lift and the join.
	s.expectSaid(s.upload(checkedIn.proof("game")), "422 merged_proof", "competition update cup --merged-proofs")
	s.expectPins("arena/1/action", "fold/17")
	s.expectOnPage("", "Flat only")

	s.expect(s.acceptMerged(), "200")
	s.expectPins("arena/1/action", "fold/17", "lift/1", "join/1")
	s.expect(s.upload(checkedIn.proof("game")), "201")

	// What counts stays, with the pins that it rests on, and nothing new comes in.
	s.amend("merged_proofs", "null")
	s.expectPins("arena/1/action", "fold/17", "lift/1", "join/1")
	s.expectSaid(s.upload(checkedIn.proof("tournament")), "200", `"merged_proof"`)
	s.expectTable("red:1-0-0 blue:0-0-1")
	if a := must(s.auditWith(checkedIn.verifier())); len(a.Counted) != 1 || !slices.Equal(a.Ineligible, a.Counted) {
		t.Errorf("the audit is %+v", a)
	}
}

func TestAnImportedSetMustBeGivenTheKeysForMerging(t *testing.T) {
	s := checkedIn.serve(t, t.TempDir(), flatKeysOnly)
	must(s.admin.Create(t.Context(), cupTerms()))
	s.expectSaid(s.acceptMerged(), "422 missing_keys", "import the lift and the join")
	s.expect(s.upload(checkedIn.proof("game")), "422 merged_proof")

	checkedIn.importKeys(t, s.Keys, everyKey)
	s.expect(s.acceptMerged(), "200")
	s.expect(s.upload(checkedIn.proof("game")), "201")
}

func TestMergedProofsDoNotUndoACeremony(t *testing.T) {
	first := keys.Ceremony{Transcript: keys.Digest{1}, Phase1: 3, Phase2: 3}
	second := keys.Ceremony{Transcript: keys.Digest{2}, Phase1: 3, Phase2: 2}
	lone := keys.Ceremony{Transcript: keys.Digest{2}, Phase1: 3, Phase2: 1}
	for _, c := range []struct {
		lift, join keys.Ceremony
		want, text string
	}{
		{join: second, want: "400 bad_terms", text: "lift/1 were made by one party"},
		{lift: second, want: "400 bad_terms", text: "join/1 were made by one party"},
		{lift: lone, join: lone, want: "400 bad_terms", text: "a single contribution"},
		{lift: second, join: second, want: "200", text: "lift/1"},
	} {
		s := checkedIn.serve(t, t.TempDir(), func(circuit string, entry map[string]any) bool {
			from, isForMerging := map[string]keys.Ceremony{"lift/1": c.lift, "join/1": c.join}[circuit]
			if !isForMerging {
				from = first
			}
			entry["ceremony"] = from
			return true
		})
		must(s.admin.Create(t.Context(), cupTerms()))
		s.expectSaid(s.acceptMerged(), c.want, c.text)
		if counts := s.upload(checkedIn.proof("game")).status == http.StatusCreated; counts != (c.want == "200") {
			t.Errorf("after %q, whether a merged proof counts is %v", c.text, counts)
		}
	}
}

// An unpinnedSource leaves one pin out of a competition.
type unpinnedSource struct {
	competition.Source
	circuit string
}

func (u unpinnedSource) Competition(ctx context.Context, id string) (competition.Competition, error) {
	c, err := u.Source.Competition(ctx, id)
	c.Keys = slices.DeleteFunc(c.Keys, func(pin aggregator.KeyName) bool { return pin.Circuit == u.circuit })
	return c, err
}

func TestAnAuditNeedsEveryKeyToBePinnedAndItsOwn(t *testing.T) {
	s := checkedIn.serveMergedCup(t, t.TempDir())
	s.expect(s.upload(checkedIn.proof("game")), "201")
	for _, circuit := range []string{"arena/1/action", "fold/17", "lift/1", "join/1"} {
		source := unpinnedSource{Source: s.public, circuit: circuit}
		_, err := competition.Auditor{Source: source, Verifier: checkedIn.verifier()}.Audit(t.Context(), cup)
		if !errors.Is(err, competition.ErrAudit) || !strings.Contains(err.Error(), circuit) {
			t.Errorf("without a pin for %s, the audit gives %v", circuit, err)
		}
	}

	trusted := must(keys.Open(t.TempDir(), "trusted", keys.Options{}))
	checkedIn.importKeys(t, trusted, flatKeysOnly)
	_, err := s.auditWith(aggregator.Verifier{Games: games, Keys: trusted.Verifier()})
	if !errors.Is(err, keys.ErrMissing) {
		t.Errorf("an auditor who trusts no lift gets %v", err)
	}
}

// stretched returns the merged game with its one span cut into many, which lead through the match as that did.
func stretched(runs, spansInRun int) *aggregator.Proof {
	proof := checkedIn.proof("game")
	join := proof.Statements[0].Join
	whole := join.Tree[0]
	join.Tree = nil
	spans := cut(whole.Spans[0], runs*spansInRun)
	for run := range slices.Chunk(spans, spansInRun) {
		join.Tree = append(join.Tree, aggregator.Node{Leaf: whole.Leaf, Spans: run})
		if len(join.Tree) > 1 {
			join.Tree = append(join.Tree, aggregator.Node{Parts: 2})
		}
	}
	return proof
}

// cut returns consecutive spans from one end of a span to the other, through invented states.
func cut(whole aggregator.Span, pieces int) []aggregator.Span {
	spans := make([]aggregator.Span, pieces)
	for i := range spans {
		spans[i].From = game.Digest(fr.NewElement(uint64(i)))
		spans[i].To = game.Digest(fr.NewElement(uint64(i + 1)))
	}
	spans[0].From = whole.From
	spans[pieces-1].To = whole.To
	return spans
}

func TestBadMergedUploadsAreRefusedCheaply(t *testing.T) {
	s := checkedIn.serveMergedCup(t, t.TempDir())
	good := string(checkedIn.file("game"))
	edit := func(old, new string) string {
		if !strings.Contains(good, old) {
			t.Fatalf("the proof has no %s", old)
		}
		return strings.Replace(good, old, new, 1)
	}
	manyTreesOf := func(node string) string {
		tree := fmt.Sprintf(`{"join": {"tree": [%s{}]}},`, strings.Repeat(node+",", maxListed-1))
		return edit(`"statements": [`, `"statements": [`+strings.Repeat(tree, 200))
	}
	join := checkedIn.proof("game").Statements[0].Join
	another := strings.Repeat("0", 64)
	for name, c := range map[string]struct{ body, want string }{
		"a turn":         {string(checkedIn.file("turn")), "422 wrong_level"},
		"a span":         {string(checkedIn.file("span")), "422 wrong_level"},
		"another winner": {edit(`"winner": 0`, `"winner": 1`), "422 invalid_proof"},
		"a foreign fold": {edit(join.Folds[0].Key.String(), another), "422 key_mismatch"},
		"a foreign lift": {edit(join.Lift.Key.String(), another), "422 key_mismatch"},
		"a foreign join": {edit(join.Key.Key.String(), another), "422 key_mismatch"},
		"a few runs":     {fileOf(stretched(8, 2)), "422 invalid_proof"},
		"many runs":      {fileOf(stretched(maxListed, 1)), "413 too_large"},
		"many spans":     {fileOf(stretched(3, maxListed)), "413 too_large"},
		"empty nodes":    {manyTreesOf("{}"), "413 too_large"},
		"null nodes":     {manyTreesOf("null"), "413 too_large"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := s.ask("POST /v1/competitions/cup/proofs", c.body)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; got.String() != c.want || allocated > 16<<20 {
			t.Errorf("%s: got %s after allocating %d bytes, want %s: %.200s", name, got, allocated, c.want, got.body)
		}
	}
	s.expectTable("")
}

func TestAnUploadIsChargedForItsSpans(t *testing.T) {
	if got := requestsIn(checkedIn.proof("game")); got != 1 {
		t.Errorf("a merged game counts as %d requests", got)
	}
	if got := requestsIn(stretched(512, 4)); got != maxSpans/spansPerRequest {
		t.Errorf("the most spans count as %d requests", got)
	}
}

// An idleExecutor returns from each step at once, with no proof.
type idleExecutor struct{ aggregator.Executor }

func (idleExecutor) ProveStep(context.Context, aggregator.Statement, []aggregator.Child) (aggregator.Groth16, error) {
	return nil, nil
}

func TestLiftsAndJoinsHaveStagesInTheMetrics(t *testing.T) {
	s := start(t, nil, t.TempDir())
	timed := timedExecutor{Executor: idleExecutor{}, metrics: s.metrics}
	join := checkedIn.proof("game").Statements[0]
	lift := join
	lift.Lift = join.Join.Lift
	must(timed.ProveStep(t.Context(), lift, nil))
	must(timed.ProveStep(t.Context(), join, nil))
	page := s.ask("GET /metrics", "")
	s.expectSaid(page, "200", `turnfold_proving_seconds_count{circuit="lift/1",stage="lift"} 1`)
	s.expectSaid(page, "200", `turnfold_proving_seconds_count{circuit="join/1",stage="join"} 1`)
}
