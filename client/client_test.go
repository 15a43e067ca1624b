package client_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

// These are the calls that the guide to leaderboards shows.
func TestAPostedMatchIsProvedCountedAndAudited(t *testing.T) {
	if testing.Short() {
		t.Skip("it proves a fold")
	}
	ctx := t.Context()
	api := startCup(t)
	h := seat()
	job := must(api.PostMatch(ctx, &h.Match))
	_, err := api.JobProof(ctx, job.Match)
	expectCode(t, err, httpapi.CodeNotReady)

	take := action.Action{Kind: "take"}
	job = must(api.PostActions(ctx, job.Match, play(h, take, take).Actions...))
	for job.State != client.Done {
		if job.State == client.Failed {
			t.Fatal(job.Failure)
		}
		time.Sleep(10 * time.Millisecond)
		job = must(api.Job(ctx, job.Match))
	}
	if receipt := must(api.Submit(ctx, cup, must(api.JobProof(ctx, job.Match)))); receipt.Counted != 1 {
		t.Errorf("the receipt is %+v", receipt)
	}
	if player := must(api.Player(ctx, cup, red.Public())); player.Wins != 1 {
		t.Errorf("red has %+v", player)
	}
	audit := must(competition.Auditor{Source: api, Verifier: verifier()}.Audit(ctx, cup))
	if len(audit.Counted) != 1 || *audit.Winners[job.Match] != 0 {
		t.Errorf("the audit is %+v", audit)
	}
}

func TestAnAdminsCallsNeedTheToken(t *testing.T) {
	api := startCup(t)
	api.Token = ""
	_, err := api.Amend(t.Context(), cup, competition.Patch{})
	expectCode(t, err, httpapi.CodeUnauthorized)
	if list := must(api.Competitions(t.Context())); len(list.Competitions) != 1 {
		t.Errorf("the list is %+v", list)
	}
}

func TestAnIDCannotReachAnotherRoute(t *testing.T) {
	_, err := startCup(t).Competition(t.Context(), "cup/standings")
	expectCode(t, err, httpapi.CodeNotFound)
}

func TestAMatchFileIsSentOnlyInADispute(t *testing.T) {
	ctx := t.Context()
	api := startCup(t)
	h := seat()
	id := h.Position.Match()
	redWins, redsProof := forfeit(h, 1)
	for _, counted := range []int{1, 0} {
		if got := must(api.SubmitMatch(ctx, cup, redWins, redsProof)); got.Counted != counted || got.HandedIn {
			t.Errorf("the submission is %+v", got)
		}
	}

	blueWins, bluesProof := forfeit(h, 0)
	got, err := api.SubmitMatch(ctx, cup, blueWins, bluesProof)
	expectCode(t, err, competition.CodeDispute)
	result := must(api.Result(ctx, cup, id))
	if !got.HandedIn || !got.Answered || !result.Suspended {
		t.Fatalf("the submission is %+v, and the result %+v", got, result)
	}
	if file := must(api.MatchFile(ctx, cup, id, result.Files[0].History)); file.Actions[0].Seat != 0 {
		t.Errorf("the file is %+v", file)
	}

	must(api.Uphold(ctx, cup, id, competition.Decision{Winner: new(blue.Public()), Reason: "seen"}))
	if got := must(api.SubmitMatch(ctx, cup, blueWins, bluesProof)); got.Counted != 0 || got.Ruling == nil {
		t.Errorf("after the ruling the submission is %+v", got)
	}
	if rival := must(api.DisputeProof(ctx, cup, id, 1)); *rival.Claim.Matches[0].Winner != 0 {
		t.Errorf("the rival proof claims %+v", rival.Claim)
	}
}

func TestTheTermsAreCheckedBeforeProving(t *testing.T) {
	ctx := t.Context()
	api := startCup(t)
	limited := must(api.Amend(ctx, cup, competition.Patch{"max_per_pair": jsontext.Value("1")}))
	first, proof := forfeit(seat(), 1)
	second := seat().Match.Setup
	check(api.CheckBeforeProving(ctx, limited, games, second))

	must(api.Submit(ctx, cup, proof))
	check(api.CheckBeforeProving(ctx, limited, games, first.Setup))
	expectCode(t, api.CheckBeforeProving(ctx, limited, games, second), competition.CodePairLimit)

	id := proof.Claim.Matches[0].Match
	must(api.Void(ctx, cup, id))
	check(api.CheckBeforeProving(ctx, limited, games, second))
	must(api.Unvoid(ctx, cup, id))
	if found := must(api.FindResults(ctx, cup, id.String()[:6])); len(found) != 1 || !found[0].Counts() {
		t.Errorf("it finds %+v", found)
	}
}

func TestOnlyTheNamedProvingKeysAreFetched(t *testing.T) {
	api := startCup(t)
	dir := t.TempDir()
	set := must(keys.Open(dir, "league", keys.Options{}))
	imported := must(api.ImportVerifyingKeys(t.Context(), set, nil))
	wanted := keys.ActionCircuit(nim.Game).Name
	fetch := client.KeyFetch{Set: set, Circuits: []string{wanted}, Dir: filepath.Join(dir, "downloads")}
	check(api.FetchProvingKeys(t.Context(), fetch))
	if len(imported.Keys) != 2 {
		t.Errorf("it imported %+v", imported.Keys)
	}
	for _, key := range imported.Keys {
		if canProve := must(set.CanProve(key.Circuit)); canProve != (key.Circuit == wanted) {
			t.Errorf("for %s, CanProve is %t", key.Circuit, canProve)
		}
	}
}
