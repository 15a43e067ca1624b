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

// A hearing is a result with the branches of its files, as a server has them.
type hearing struct {
	competition.Result
	branches []competition.Branch
}

func newHearing(first ending) *hearing {
	return &hearing{Result: competition.NewResult(first.claim, evidenceOf(first.claim))}
}

func (h *hearing) upload(e ending) { h.AddProof(e.claim, evidenceOf(e.claim)) }

func (h *hearing) handIn(e ending) error {
	if h.HasFile(e.branch.History()) {
		return nil
	}
	if err := h.CheckFile(e.claim.Winner); err != nil {
		return err
	}
	h.branches = append(h.branches, e.branch)
	file := competition.MatchFile{History: e.branch.History(), Outcome: e.claim.Outcome}
	h.AddFile(file, competition.Judge(h.branches), noon)
	return nil
}

func winFor(player action.Signer) competition.Decision {
	return competition.Decision{Winner: new(player.Public()), Reason: "seen"}
}

func TestAFalseTimeoutIsSuspendedAndThenFalls(t *testing.T) {
	endings := endingsOf("0timeout", "0take. 1take. 0take")
	stolen := endings[0]
	honest := endings[1]
	h := newHearing(stolen)
	expectCode(t, h.handIn(honest), competition.CodeUnproved)

	h.upload(honest)
	expectCode(t, h.CheckCounts(stolen.claim.Winner), "")
	expectCode(t, h.CheckCounts(honest.claim.Winner), competition.CodeDispute)

	expectCode(t, h.handIn(honest), "")
	expectCode(t, h.CheckCounts(stolen.claim.Winner), competition.CodeDispute)
	expectCode(t, h.CheckCounts(honest.claim.Winner), competition.CodeDispute)

	expectCode(t, h.handIn(stolen), "")
	expectCode(t, h.CheckCounts(honest.claim.Winner), "")
	if h.Ruling.By != competition.ByServer || h.Evidence != evidenceOf(honest.claim) {
		t.Errorf("the result is %+v", h.Result)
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
	h := newHearing(endings[0])
	expectCode(t, h.Uphold(winFor(stranger), noon), competition.CodeBadRuling)
	expectCode(t, h.Uphold(winFor(blue), noon), competition.CodeNotDisputed)
	expectCode(t, h.Uphold(winFor(red), noon), "")

	h.upload(endings[1])
	if h.Ruling != nil {
		t.Error("a ruling that heard one side outlasts the other side's proof")
	}
	expectCode(t, h.Uphold(competition.Decision{Draw: true, Reason: "unclear"}, noon), "")
	expectCode(t, h.CheckCounts(nil), "")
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
	h := newHearing(endingsOf("1resign")[0])
	h.MakeVoid(noon)
	h.MakeVoid(noon.AddDate(0, 0, 1))
	terms := competition.Terms{MaxPerPair: 1}
	expectCode(t, h.Unvoid(terms, 1), competition.CodePairLimit)
	expectCode(t, h.CheckCounts(h.Winner), competition.CodeVoid)
	if !h.Voided.Equal(noon) {
		t.Errorf("it was voided at %v", h.Voided)
	}
	expectCode(t, h.Unvoid(terms, 0), "")
	expectCode(t, h.CheckCounts(h.Winner), "")
}

func TestAResultStaysConsistentWhateverHappens(t *testing.T) {
	endings := endingsOf(
		"0take. 1take. 0take", "0take 0take 0take", "1resign", "1timeout", "0take. 1resign", "0take. 1timeout",
		"0take. 1take 1take", "0resign", "0timeout",
	)
	for seed := range uint64(200) {
		random := mathrand.New(mathrand.NewPCG(seed, 0))
		h := newHearing(endings[random.IntN(len(endings))])
		for range 20 {
			before := h.Result
			e := endings[random.IntN(len(endings))]
			isUpheld := false
			switch n := random.IntN(10); {
			case n == 0:
				decision := competition.Decision{Winner: &e.claim.Players[*e.claim.Winner], Reason: "seen"}
				isUpheld = h.Uphold(decision, noon) == nil
			case n < 4 || len(h.Disputes) == 0:
				h.upload(e)
			default:
				_ = h.handIn(e) // A refusal must leave the result consistent too.
			}
			if fault := findFault(before, h.Result, isUpheld); fault != "" {
				t.Fatalf("with seed %d, %s: %+v", seed, fault, h.Result)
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
