package competition_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/darts"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/standings"
)

var fourPlayers = []action.Signer{red, blue, stranger, newKey()}

// dartsEndings plays one match in several ways.
func dartsEndings(g *rules.Game, plays ...string) []ending {
	seating := game.Seating{Game: g, Players: fourPlayers[:g.Seats], Referee: referee}
	start := must(game.NewHotseat(context.Background(), seating, rand.Reader))
	var endings []ending
	for _, words := range plays {
		h := *start
		for _, a := range darts.Actions(words) {
			must(h.Play(context.Background(), a))
		}
		endings = append(endings, ending{claim: claimOf(&h), branch: branchOf(&h)})
	}
	return endings
}

func TestJudgeWithOneSeatOrMany(t *testing.T) {
	for name, c := range map[string]struct {
		game  *rules.Game
		files []string
		want  string
	}{
		"a solo player tries again": {
			darts.Solo, []string{"0aim 0:5", "0aim 0:60"}, "[5][]: seat 0 signed two different actions as action 2",
		},
		"a solo player goes on after a timeout": {
			darts.Solo, []string{"0aim 0timeout", "0aim 0:60"}, "[0][]: the timeout at action 2 stands",
		},
		"the referee had countersigned the answer": {
			darts.Solo, []string{"0timeout", "0aim 0:60"}, "[60][]: the timeout at action 1 falls, since the referee",
		},
		"the last seat throws again": {
			darts.Trio, []string{"0:5 1:9 2:7", "0:5 1:9 2:60"}, "[][2 1 3]: seat 2 signed two",
		},
		"the others' order differs too": {
			darts.Trio, []string{"0:5 1:9 2:7", "0:5 1:1 2:3"}, "an admin",
		},
		"all who gain had seen the answer": {
			darts.Knockout, []string{"0:9 1timeout 2:5 3:1", "0:9 1:7 2:5 3:1"},
			"[][1 2 3 4]: the timeout at action 2 falls, since seat 2 and seat 3 signed",
		},
		"only one who gains had seen it": {
			darts.Knockout, []string{"0:1 1timeout 2:5 3:2", "0:1 1:7 2:5 3:2"}, "an admin",
		},
		"the last seat throws after its timeout": {
			darts.Trio, []string{"0:5 1:9 2timeout", "0:5 1:9 2:60"}, "[][2 1 3]: the timeout at action 3 stands",
		},
	} {
		var branches []competition.Branch
		for _, e := range dartsEndings(c.game, c.files...) {
			branches = append(branches, e.branch)
		}
		for range 2 {
			got := "an admin"
			if finding := competition.Judge(branches); finding != nil {
				got = fmt.Sprintf("%v%v: %s", finding.Scores, finding.Places, finding.Reason)
			}
			if !strings.HasPrefix(got, c.want) {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
			slices.Reverse(branches)
		}
	}
}

// disputed returns the result of the first ending, after the proofs of the others have come in.
func disputed(endings []ending) *competition.Result {
	result := competition.NewResult(endings[0].claim, competition.Evidence{})
	for _, e := range endings[1:] {
		result.AddProof(e.claim, competition.Evidence{})
	}
	return &result
}

func TestAnAdminChoosesAmongProvedScores(t *testing.T) {
	r := disputed(dartsEndings(darts.Solo, "0:5", "0:60"))
	expectCode(t, r.Uphold(winFor(red), noon), competition.CodeBadRuling)
	expectCode(t, r.Uphold(competition.Decision{Draw: true}, noon), competition.CodeBadRuling)
	expectCode(t, r.Uphold(competition.Decision{Score: new(61)}, noon), competition.CodeUnproved)
	expectCode(t, r.Uphold(competition.Decision{Score: new(60)}, noon), "")
	if r.Scores[0] != 60 || r.Disputes[0].Scores[0] != 5 {
		t.Errorf("the result is %+v", r)
	}
}

func TestAnAdminGivesPlaces(t *testing.T) {
	endings := dartsEndings(darts.Trio, "0:9 1:5 2:1", "0:9 1:5 2:6", "0:9 1:5 2:60")
	expectCode(t, disputed(endings[:1]).Uphold(competition.Decision{Draw: true}, noon), competition.CodeNotDisputed)
	r := disputed(endings)
	for _, bad := range []competition.Decision{
		winFor(red), winFor(blue), {Score: new(9)}, {Places: []int{1, 2}}, {Places: []int{0, 1, 2}},
	} {
		expectCode(t, r.Uphold(bad, noon), competition.CodeBadRuling)
	}
	for want, decision := range map[string]competition.Decision{
		"[2 3 1]": winFor(stranger), "[1 1 1]": {Draw: true}, "[1 3 1]": {Places: []int{1, 2, 1}},
	} {
		expectCode(t, r.Uphold(decision, noon), "")
		if got := fmt.Sprint(r.AsRuled().Places); got != want || !r.Ruling.Fits(r.Outcome) {
			t.Errorf("the places are %s, want %s", got, want)
		}
	}
	forged := aggregator.Ranking{Winner: new(0), Places: []int{2, 1, 3}}
	if forged.Fits(r.Outcome) {
		t.Error("a ruling may name a winner who is second")
	}
}

func TestRivalResultsAreLimited(t *testing.T) {
	var plays []string
	for score := range 20 {
		plays = append(plays, fmt.Sprint("0:", score))
	}
	endings := dartsEndings(darts.Solo, plays...)
	r := disputed(endings)
	if len(r.Disputes) != 15 {
		t.Errorf("it keeps %d disputes", len(r.Disputes))
	}
	expectCode(t, r.CheckFile(endings[19].claim.Outcome), competition.CodeTooManyFiles)
}

func TestTermsFollowTheGamesSeats(t *testing.T) {
	open := func(name string) competition.Terms {
		return competition.Terms{ID: "cup", Game: name, Referee: new(referee.Public()), Signup: competition.SignupOpen}
	}
	solo := must(competition.New(games, open("solo")))
	knockout := must(competition.New(games, open("knockout")))
	if solo.Rank != standings.ByBestScore || solo.MaxPerPair != 0 {
		t.Errorf("the solo terms are %+v", solo.Terms)
	}
	if knockout.Rank != standings.ByPlacement || knockout.MaxPerPair != competition.DefaultPairLimit {
		t.Errorf("the terms for four are %+v", knockout.Terms)
	}
	lifted := must(knockout.Amended(games, must(competition.Terms{}.PatchOf("max_per_pair"))))
	if again := must(lifted.Amended(games, competition.Patch{})); again.MaxPerPair != 0 {
		t.Errorf("a limit that was lifted is %d", again.MaxPerPair)
	}

	seedless := competition.Terms{ID: "cup", Game: "solo", NoReferee: true}
	paired := open("solo")
	paired.MaxPerPair = 1
	for _, terms := range []competition.Terms{open("practice"), seedless, paired} {
		_, err := competition.New(games, terms)
		expectCode(t, err, competition.CodeBadTerms)
	}
	solo.MaxAttempts = 1
	_, err := solo.OnServer(false)
	expectCode(t, err, competition.CodeBadTerms)
}

func TestDatesAreShownAsTyped(t *testing.T) {
	for want, instant := range map[string]string{
		"2027-05-31":              "2027-06-01T00:00:00Z",
		"2027-05-31 18:00 UTC":    "2027-05-31T18:00:00Z",
		"2027-06-01 00:00 +01:00": "2027-06-01T00:00:00+01:00",
		"2027-06-01 01:00 +01:00": "2027-06-01T01:00:00+01:00",
	} {
		if got := (competition.Terms{Closes: must(time.Parse(time.RFC3339, instant))}).ClosesText(); got != want {
			t.Errorf("%s is shown as %s", instant, got)
		}
	}
}
