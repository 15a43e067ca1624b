package competition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/standings"
)

// ErrAudit reports standings that do not follow from a competition's proofs.
var ErrAudit = errors.New("the standings do not follow from the proofs")

// ratingTolerance allows for processors that round a rating differently.
const ratingTolerance = 1

// A Source gives what a server publishes of its competitions. Package client has one.
// An audit trusts nothing that it gives.
type Source interface {
	Competition(ctx context.Context, id string) (Competition, error)
	// Standings returns the whole table.
	Standings(ctx context.Context, id string) (Standings, error)
	// Results yields every result, whether it counts or not.
	Results(ctx context.Context, id string) iter.Seq2[Result, error]
	Proof(ctx context.Context, id string, match game.Digest) (*aggregator.Proof, error)
	// DisputeProof counts a result's disputes from 1.
	DisputeProof(ctx context.Context, id string, match game.Digest, n int) (*aggregator.Proof, error)
	MatchFile(ctx context.Context, id string, match, history game.Digest) (*game.Match, error)
}

// An Auditor checks a server's tables against their proofs.
type Auditor struct {
	Source   Source
	Verifier aggregator.Verifier
	// Seasons, if set, lets a season proof stand for the proofs of the results that it has.
	Seasons SeasonSource
	// Keep, if set, is called once with each verified proof, and the first result that needed it.
	Keep func(Result, *aggregator.Proof) error
}

// Audit verifies the proof of every result that counts, and fails with [ErrAudit]
// unless they rest on pinned keys, and come to the server's table.
func (a Auditor) Audit(ctx context.Context, id string) (*Audit, error) {
	c, err := a.Source.Competition(ctx, id)
	if err != nil {
		return nil, err
	}
	table, err := a.Source.Standings(ctx, id)
	if err != nil {
		return nil, err
	}
	if IDOf(c.Context) != c.ID {
		return nil, auditFailure("the context %.100q is not that of %s", c.Context, c.ID)
	}
	run := auditRun{
		Auditor: a,
		id:      id,
		report:  newAudit(c, table),
		proofs:  map[keys.Digest]verifiedProof{},
		counted: aggregator.Results{},
		// A server from before there were other methods does not name this one.
		league:     standings.League{Method: cmp.Or(c.Rank, standings.ByRating)},
		successors: c.Successors(),
	}
	if err := run.readSeason(ctx); err != nil {
		return nil, err
	}
	for result, err := range a.Source.Results(ctx, id) {
		if err != nil {
			return nil, err
		}
		if err := run.add(ctx, result); err != nil {
			return nil, err
		}
	}
	if len(run.counted) != table.Counted {
		const message = "they are of %d matches, and %d are listed; try again if one has just come in"
		return nil, auditFailure(message, table.Counted, len(run.counted))
	}
	if err := run.checkAllListed(); err != nil {
		return nil, err
	}
	run.listPassengers()
	if err := run.compareTables(); err != nil {
		return nil, err
	}
	return run.report, nil
}

func auditFailure(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrAudit, fmt.Sprintf(format, args...))
}

// An auditRun is one audit in progress.
type auditRun struct {
	Auditor
	id     string
	report *Audit
	// proofs are those verified so far, by the digests of their files.
	proofs map[keys.Digest]verifiedProof
	// counted has what the proof of each counted match says, whatever was ruled.
	counted    aggregator.Results
	league     standings.League
	successors standings.Successors
	// With a season proof, unlisted has its entries whose results are still to come, and roster is the present one.
	unlisted map[game.Digest]rollup.Entry
	roster   standings.Roster
}

// A verifiedProof is what an audit keeps of a proof.
type verifiedProof struct {
	claims   []aggregator.MatchClaim
	isMerged bool
}

// add believes nothing of a result but which match it is, whether it counts, and what an admin ruled.
func (a *auditRun) add(ctx context.Context, result Result) error {
	a.report.noteStatus(result)
	entry, standsForProof := a.takeEntry(result)
	if !result.Counts() {
		return nil
	}
	if _, isRepeat := a.counted[result.Match]; isRepeat {
		return auditFailure("%s is listed twice", result.Match)
	}
	if standsForProof {
		return a.addEntry(entry)
	}
	proof, err := a.proofOf(ctx, result)
	if err != nil {
		return fmt.Errorf("match %s: %w", result.Match, err)
	}
	proved, err := a.claimOf(result.Match, proof.claims)
	if err != nil {
		return err
	}
	c := a.report.Competition
	if c.CheckEligible(a.Verifier.Games, a.withPresentKeys(proved.Setup)) != nil || proof.isMerged && !c.MergedProofs {
		a.report.Ineligible = append(a.report.Ineligible, result.Match)
	}
	if proof.isMerged {
		a.report.Merged = append(a.report.Merged, result.Match)
	}
	result.Summary = proved.Summary
	if result.Ruling != nil {
		if err := a.checkRuling(ctx, result); err != nil {
			return err
		}
		a.report.Rulings[result.Match] = *result.Ruling
	}
	a.counted[result.Match] = proved.Summary
	return a.count(result.AsRuled())
}

// count puts a match in the table, under its players' present keys.
func (a *auditRun) count(match aggregator.Summary) error {
	match = a.successors.Apply(match)
	for seat, key := range match.Players {
		if slices.Index(match.Players, key) != seat {
			return auditFailure("a record has moved to %s from its own opponent in %s", key, match.Match)
		}
	}
	a.report.noteCounted(match)
	a.league.Add(match)
	return nil
}

func (a *auditRun) withPresentKeys(setup game.Setup) game.Setup {
	setup.Players = slices.Clone(setup.Players)
	for seat, player := range setup.Players {
		setup.Players[seat].Key = a.successors.Of(player.Key)
	}
	return setup
}

// proofOf verifies a result's proof. A proof that several results share is fetched once.
func (a *auditRun) proofOf(ctx context.Context, result Result) (verifiedProof, error) {
	if known, isKnown := a.proofs[result.Proof]; isKnown {
		return known, nil
	}
	proof, err := a.Source.Proof(ctx, a.id, result.Match)
	if err != nil {
		return verifiedProof{}, err
	}
	if err := a.verify(proof); err != nil {
		return verifiedProof{}, err
	}
	if a.Keep != nil {
		if err := a.Keep(result, proof); err != nil {
			return verifiedProof{}, err
		}
	}
	verified := verifiedProof{claims: proof.Claim.Matches, isMerged: proof.IsMerged()}
	a.proofs[result.Proof] = verified
	return verified, nil
}

// verify accepts a proof only under keys that are both the auditor's own and the competition's.
func (a *auditRun) verify(proof *aggregator.Proof) error {
	if err := a.Verifier.Verify(proof); err != nil {
		return err
	}
	if err := a.report.Competition.CheckPinned(a.Verifier.Games, proof); err != nil {
		return auditFailure("%s; try again if it has just come in", err.Error())
	}
	return nil
}

// claimOf finds one of the competition's matches among the claims of a verified proof.
func (a *auditRun) claimOf(match game.Digest, claims []aggregator.MatchClaim) (aggregator.MatchClaim, error) {
	c := a.report.Competition
	for _, claim := range claims {
		hasItsRules := claim.Game == c.Game && claim.Setup.RulesVersion == c.RulesVersion
		isRanked := !claim.Unranked && standings.MethodFor(len(claim.Players)) == a.league.Method
		belongs := hasItsRules && isRanked && claim.Context == c.Context
		if claim.Match == match && belongs {
			return claim, nil
		}
	}
	return aggregator.MatchClaim{}, auditFailure("the proof given for %s is not of that match in %s", match, c.ID)
}

func (a *auditRun) listPassengers() {
	for _, proof := range a.proofs {
		for _, claim := range proof.claims {
			if counted, ok := a.counted[claim.Match]; !ok || !counted.SameResult(claim.Summary) {
				a.report.Passengers = append(a.report.Passengers, claim.Match)
			}
		}
	}
}

// compareTables holds the server's table against the one that the proofs give.
func (a *auditRun) compareTables() error {
	proved := a.league.Rank(a.report.Competition.Names())
	if len(proved) != len(a.report.Standings) {
		return auditFailure("they have %d players, not %d", len(a.report.Standings), len(proved))
	}
	given := map[action.PublicKey]standings.Rated{}
	for _, row := range a.report.Standings {
		given[row.Key] = row
	}
	for _, want := range proved {
		got, isListed := given[want.Key]
		if !isListed || !a.agree(got, want) {
			return auditFailure("%s has %s, and the proofs give %s", want.Key, a.describe(got), a.describe(want))
		}
		if limit := a.report.Competition.MaxAttempts; limit > 0 && want.Played > limit {
			a.report.OverLimit = append(a.report.OverLimit, want.Key)
		}
	}
	return nil
}

func (a *auditRun) agree(got, want standings.Rated) bool {
	if got.Record != want.Record {
		return false
	}
	if a.league.Method != standings.ByRating {
		return a.describe(got) == a.describe(want)
	}
	// Ratings that are rounded differently can change a rank, so ranks are not compared.
	return got.Points == want.Points && max(got.Rating-want.Rating, want.Rating-got.Rating) <= ratingTolerance
}

// describe gives every figure of a row.
func (a *auditRun) describe(row standings.Rated) string {
	var figures []string
	for _, column := range a.league.Method.Columns() {
		if column != "name" && column != "key" {
			figures = append(figures, column+" "+cmp.Or(row.Text(column), "none"))
		}
	}
	return strings.Join(figures, ", ")
}
