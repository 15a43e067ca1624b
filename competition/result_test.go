package competition_test

import (
	mathrand "math/rand/v2"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

// claimOf returns what a proof of a finished match would claim.
func claimOf(h *game.Hotseat) aggregator.MatchClaim {
	return must(aggregator.NewPlan(games, nil, &h.Match, aggregator.Selection{})).Claim.Matches[0]
}

// evidenceOf tells proofs apart by their winners.
func evidenceOf(claim aggregator.MatchClaim) competition.Evidence {
	return competition.Evidence{Proof: keys.Digest{byte(*claim.Winner)}, Received: noon}
}

// An ending is one way for a match to end, as a proof and as a file.
type ending struct {
	claim  aggregator.MatchClaim
	branch competition.Branch
}

// endingsOf plays one match of nim in several ways.
func endingsOf(plays ...string) []ending {
	start := seat(nim.Game)
	var endings []ending
	for _, words := range plays {
		played := play(start, words)
		endings = append(endings, ending{claim: claimOf(played), branch: branchOf(played)})
	}
	return endings
}

// A trackedResult is a result with the branches of its files, as a server has them.
type trackedResult struct {
	competition.Result
	branches []competition.Branch
}

func track(first ending) *trackedResult {
	return &trackedResult{Result: competition.NewResult(first.claim, evidenceOf(first.claim))}
}

func (r *trackedResult) upload(e ending) { r.AddProof(e.claim, evidenceOf(e.claim)) }

func (r *trackedResult) handIn(e ending) error {
	if r.HasFile(e.branch.History()) {
		return nil
	}
	if err := r.CheckFile(e.claim.Outcome); err != nil {
		return err
	}
	r.branches = append(r.branches, e.branch)
	file := competition.MatchFile{History: e.branch.History(), Outcome: e.claim.Outcome}
	r.AddFile(file, competition.Judge(r.branches), noon)
	return nil
}

func winFor(player action.Signer) competition.Decision {
	return competition.Decision{Winner: new(player.Public()), Reason: "seen"}
}

func TestAFalseTimeoutIsSuspendedAndThenFalls(t *testing.T) {
	endings := endingsOf("0timeout", "0take. 1take. 0take")
	stolen := endings[0]
	honest := endings[1]
	r := track(stolen)
	expectCode(t, r.handIn(honest), competition.CodeUnproved)

	r.upload(honest)
	expectCode(t, r.CheckCounts(stolen.claim.Outcome), "")
	expectCode(t, r.CheckCounts(honest.claim.Outcome), competition.CodeDispute)

	expectCode(t, r.handIn(honest), "")
	expectCode(t, r.CheckCounts(stolen.claim.Outcome), competition.CodeDispute)
	expectCode(t, r.CheckCounts(honest.claim.Outcome), competition.CodeDispute)

	expectCode(t, r.handIn(stolen), "")
	expectCode(t, r.CheckCounts(honest.claim.Outcome), "")
	if r.Ruling.By != competition.ByServer || r.Evidence != evidenceOf(honest.claim) {
		t.Errorf("the result is %+v", r.Result)
	}
}

func TestOfferedFilesAreChecked(t *testing.T) {
	start := seat(nim.Game)
	won := play(start, "1resign")
	result := competition.NewResult(claimOf(won), competition.Evidence{})
	offer := func(h *game.Hotseat) error {
		_, err := result.ReplayFile(&h.Match, games, nil)
		return err
	}
	expectCode(t, offer(won), competition.CodeNotDisputed)
	result.AddProof(claimOf(play(start, "0resign")), competition.Evidence{})
	expectCode(t, offer(won), "")
	expectCode(t, offer(play(start, "0take")), competition.CodeUnfinished)
	expectCode(t, offer(play(seat(nim.Game), "1resign")), competition.CodeWrongMatch)
}

func TestAnAdminOverturnsOnlyADisputedMatch(t *testing.T) {
	endings := endingsOf("1resign", "0resign")
	r := track(endings[0])
	expectCode(t, r.Uphold(winFor(stranger), noon), competition.CodeBadRuling)
	expectCode(t, r.Uphold(winFor(blue), noon), competition.CodeNotDisputed)
	expectCode(t, r.Uphold(winFor(red), noon), "")

	r.upload(endings[1])
	if r.Ruling != nil {
		t.Error("a ruling that heard one side outlasts the other side's proof")
	}
	expectCode(t, r.Uphold(competition.Decision{Draw: true, Reason: "unclear"}, noon), "")
	expectCode(t, r.CheckCounts(game.Outcome{Finished: true}), "")
}

func TestADecisionNeedsOneOutcomeAndAReason(t *testing.T) {
	expectCode(t, winFor(red).Validate(), "")
	for _, bad := range []competition.Decision{
		{Reason: "neither"},
		{Winner: new(red.Public()), Draw: true, Reason: "both"},
		{Draw: true, Reason: " "},
	} {
		expectCode(t, bad.Validate(), competition.CodeBadRuling)
	}
}

func TestAVoidIsUndoneOnlyWithinThePairLimit(t *testing.T) {
	r := track(endingsOf("1resign")[0])
	r.MakeVoid(noon)
	r.MakeVoid(noon.AddDate(0, 0, 1))
	terms := competition.Terms{MaxPerPair: 1}
	expectCode(t, r.Unvoid(terms, 1), competition.CodePairLimit)
	expectCode(t, r.CheckCounts(r.Outcome), competition.CodeVoid)
	if !r.Voided.Equal(noon) {
		t.Errorf("it was voided at %v", r.Voided)
	}
	expectCode(t, r.Unvoid(terms, 0), "")
	expectCode(t, r.CheckCounts(r.Outcome), "")
}

func TestAResultStaysConsistentWhateverHappens(t *testing.T) {
	endings := endingsOf(
		"0take. 1take. 0take", "0take 0take 0take", "1resign", "1timeout", "0take. 1resign", "0take. 1timeout",
		"0take. 1take 1take", "0resign", "0timeout",
	)
	for seed := range uint64(200) {
		random := mathrand.New(mathrand.NewPCG(seed, 0))
		r := track(endings[random.IntN(len(endings))])
		for range 20 {
			before := r.Result
			e := endings[random.IntN(len(endings))]
			isUpheld := false
			switch n := random.IntN(10); {
			case n == 0:
				decision := competition.Decision{Winner: &e.claim.Players[*e.claim.Winner], Reason: "seen"}
				isUpheld = r.Uphold(decision, noon) == nil
			case n < 4 || len(r.Disputes) == 0:
				r.upload(e)
			default:
				_ = r.handIn(e) // A refusal must leave the result consistent too.
			}
			if fault := findFault(before, r.Result, isUpheld); fault != "" {
				t.Fatalf("with seed %d, %s: %+v", seed, fault, r.Result)
			}
		}
	}
}

// findFault returns what is wrong with one change to a result, or "".
func findFault(before, after competition.Result, isUpheld bool) string {
	wasFinal := before.Ruling != nil && before.Ruling.By == competition.ByAdmin && len(before.Disputes) > 0
	winners := []int{*after.Winner}
	for _, dispute := range after.Disputes {
		winners = append(winners, *dispute.Winner)
	}
	var files [2]int
	for _, file := range after.Files {
		files[*file.Winner]++
	}
	isServersRuling := after.Ruling != nil && after.Ruling.By == competition.ByServer
	switch {
	case len(slices.Compact(slices.Clone(winners))) != len(winners) || len(winners) > 2:
		return "a winner has two proofs"
	case max(files[0], files[1]) > 4:
		return "a winner has too many files"
	case after.Suspended && after.Ruling != nil:
		return "it is suspended in spite of a ruling"
	case int(after.Proof[0]) != *after.AsRuled().Winner:
		return "its proof is not of the winner that counts"
	case isServersRuling && min(files[0], files[1]) == 0:
		return "the server ruled without a file from each side"
	case wasFinal && !isUpheld && after.Ruling != before.Ruling:
		return "an admin's ruling was replaced"
	}
	return ""
}
