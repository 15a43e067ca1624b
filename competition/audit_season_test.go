package competition_test

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/rules/arena"
)

func seasonSample(name string) *bytes.Reader {
	return bytes.NewReader(must(os.ReadFile("../rollup/testdata/" + name)))
}

var errNoProof = errors.New("this server gives no single proof")

// A seasonServer publishes the sample season, which has three matches. The second is void.
type seasonServer struct {
	competition.Source
	verifier    aggregator.Verifier
	competition competition.Competition
	table       competition.Standings
	results     []competition.Result
	proof       *rollup.Proof
	entries     []rollup.Entry
}

func newSeasonServer() *seasonServer {
	s := &seasonServer{proof: must(rollup.ReadProof(seasonSample("season.json")))}
	s.verifier.Games = game.Games{arena.Game}
	s.verifier.Keys = must(keys.ReadVerifier(seasonSample("keys.json")))
	if err := json.UnmarshalRead(seasonSample("entries.json"), &s.entries); err != nil {
		panic(err)
	}
	terms := s.proof.Claim.Terms
	s.competition = competition.Competition{Context: terms.Context, RulesVersion: 1, Keys: s.proof.Keys.Leaves}
	s.competition.Terms = competition.Terms{ID: "spring", Game: "arena", NoReferee: true, Setups: terms.Setups}
	for _, player := range s.proof.Claim.Players {
		s.competition.Roster = append(s.competition.Roster, competition.Entrant(player.Entrant))
	}
	report := must(rollup.Verifier(s.verifier).Verify(s.proof))
	s.table = competition.Standings{Standings: report.Standings, Counted: report.Counted}
	for _, entry := range s.entries {
		result := competition.Result{Summary: aggregator.Summary{Match: entry.Match}, Void: entry.Void}
		s.results = append(s.results, result)
	}
	return s
}

func (s *seasonServer) Competition(context.Context, string) (competition.Competition, error) {
	return s.competition, nil
}

func (s *seasonServer) Standings(context.Context, string) (competition.Standings, error) {
	return s.table, nil
}

func (s *seasonServer) Results(context.Context, string) iter.Seq2[competition.Result, error] {
	return func(yield func(competition.Result, error) bool) {
		for _, result := range s.results {
			if !yield(result, nil) {
				return
			}
		}
	}
}

func (*seasonServer) Proof(context.Context, string, game.Digest) (*aggregator.Proof, error) {
	return nil, errNoProof
}

func (s *seasonServer) KeptSeason(context.Context, string) (*rollup.Proof, error) {
	return s.proof, nil
}

func (s *seasonServer) SeasonEntries(context.Context, string, int) ([]rollup.Entry, error) {
	return s.entries, nil
}

func (s *seasonServer) audit() (*competition.Audit, error) {
	return competition.Auditor{Source: s, Seasons: s, Verifier: s.verifier}.Audit(context.Background(), "spring")
}

func TestASeasonProofStandsForItsMatches(t *testing.T) {
	a := must(newSeasonServer().audit())
	if a.Season.Covers != 2 || len(a.Counted) != 2 || len(a.Void) != 1 || len(a.Ineligible) != 0 {
		t.Errorf("got %+v", a)
	}
}

func TestASeasonProofCoversForNothingElse(t *testing.T) {
	withoutSeasonKey := func(s *seasonServer) {
		text := string(must(os.ReadFile("../rollup/testdata/keys.json")))
		s.verifier.Keys = must(keys.ReadVerifier(strings.NewReader(strings.Replace(text, "season/1", "season/0", 1))))
	}
	for name, c := range map[string]struct {
		change func(s *seasonServer)
		want   error
	}{
		"another table": {func(s *seasonServer) { s.table.Standings[0].Wins++ }, competition.ErrAudit},
		"a void result dropped": {
			func(s *seasonServer) { s.results = slices.Delete(s.results, 1, 2) }, competition.ErrAudit,
		},
		"a result twice": {
			func(s *seasonServer) { s.results = append(s.results, s.results[0]) }, competition.ErrAudit,
		},
		"another entry":   {func(s *seasonServer) { s.entries[0].Winner = nil }, competition.ErrAudit},
		"another context": {func(s *seasonServer) { s.competition.Context = "spring/other" }, competition.ErrAudit},
		"another pin": {
			func(s *seasonServer) { s.competition.Keys = []aggregator.KeyName{{Circuit: "arena/1/pack"}} },
			competition.ErrAudit,
		},
		"a forged proof": {func(s *seasonServer) { s.proof.Claim.Counts.Voids-- }, aggregator.ErrInvalid},

		// Each of these needs a match's own proof.
		"a newer result":  {func(s *seasonServer) { s.results = append(s.results, competition.Result{}) }, errNoProof},
		"a ruling":        {func(s *seasonServer) { s.results[0].Ruling = new(competition.Ruling) }, errNoProof},
		"another referee": {func(s *seasonServer) { s.competition.Referee = new(newKey().Public()) }, errNoProof},
		"other setups":    {func(s *seasonServer) { s.competition.Setups = nil }, errNoProof},
		"a missing key":   {withoutSeasonKey, errNoProof},
	} {
		s := newSeasonServer()
		c.change(s)
		if _, err := s.audit(); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
