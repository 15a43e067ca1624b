package aggregator_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/darts"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

var dartsGames = game.Games{darts.Solo, darts.Trio, darts.Practice}

// endingsOf returns a plan for each way to play one match of darts.
func endingsOf(t *testing.T, g *rules.Game, s aggregator.Selection, plays ...string) []*aggregator.Plan {
	t.Helper()
	seating := game.Seating{Game: g}
	for range g.Seats {
		seating.Players = append(seating.Players, must(action.GenerateKey(rand.Reader)))
	}
	start := must(game.NewHotseat(t.Context(), seating, rand.Reader))
	var plans []*aggregator.Plan
	for _, words := range plays {
		h := *start
		for _, a := range darts.Actions(words) {
			must(h.Play(t.Context(), a))
		}
		plans = append(plans, must(aggregator.NewPlan(dartsGames, nil, &h.Match, s)))
	}
	return plans
}

func TestTwoEndingsConflictByWhatIsRanked(t *testing.T) {
	for name, c := range map[string]struct {
		game  *rules.Game
		plays []string
		want  error
	}{
		"one score by two paths":   {darts.Solo, []string{"0:9", "0aim 0:9"}, nil},
		"two scores":               {darts.Solo, []string{"0:9", "0:10"}, aggregator.ErrDispute},
		"one order by two scores":  {darts.Trio, []string{"0:9 1:5 2:1", "0:9 1:5 2:2"}, nil},
		"one winner, other places": {darts.Trio, []string{"0:9 1:5 2:1", "0:9 1:5 2:6"}, aggregator.ErrDispute},
		"crossed unranked scores":  {darts.Practice, []string{"0:1 1:2", "0:2 1:1"}, aggregator.ErrDispute},
	} {
		plans := endingsOf(t, c.game, wholeGame, c.plays...)
		if _, err := aggregator.Tournament(plans); !errors.Is(err, c.want) {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestTheHigherEndingOfAnUnrankedGameStandsInAnyOrder(t *testing.T) {
	plans := endingsOf(t, darts.Practice, wholeGame, "0:1 1:7", "0:1 1resign")
	for range 2 {
		matches := must(aggregator.Tournament(plans)).Claim.Matches
		if len(matches) != 1 || !slices.Equal(matches[0].Scores, []int{1, 7}) {
			t.Errorf("the tournament has %+v", matches)
		}
		results := aggregator.Results{}
		for _, plan := range plans {
			must(results.Add(plan.Claim.Matches[0].Summary))
		}
		if got := results[matches[0].Match]; !got.Equal(matches[0].Outcome) {
			t.Errorf("the result is %+v", got)
		}
		slices.Reverse(plans)
	}
}

func TestAnOutrankedEndingIsNotCarriedAmongOthers(t *testing.T) {
	endings := endingsOf(t, darts.Practice, wholeGame, "0:1 1:7", "0:1 1resign")
	other := endingsOf(t, darts.Practice, wholeGame, "0:3 1:3")[0]
	withLower := must(aggregator.Tournament([]*aggregator.Plan{endings[1], other}))
	_, err := aggregator.Tournament([]*aggregator.Plan{withLower, endings[0]})
	if !errors.Is(err, aggregator.ErrOverlap) {
		t.Errorf("got %v", err)
	}
}

// The proof of a match's only action is a game proof, and needs no fold.
func TestScoresAndPlacesAreInTheFileAndBound(t *testing.T) {
	skipIfShort(t)
	v := aggregator.Verifier{Games: dartsGames, Keys: set.Verifier()}
	for g, words := range map[*rules.Game]string{darts.Solo: "0:42", darts.Trio: "1resign", darts.Practice: "1resign"} {
		plan := endingsOf(t, g, aggregator.Selection{Action: 1}, words)[0]
		file := must(must(shared.Prove(t.Context(), plan)).Proof.Marshal())
		if !bytes.Contains(file, []byte(`"version": 3`)) || !bytes.Contains(file, []byte(`"places"`)) {
			t.Fatalf("the file of %s is %s", g.Name, file)
		}
		checkEveryValueIsBound(t, v, file)

		earlier := bytes.Replace(file, []byte(`"version": 3`), []byte(`"version": 1`), 1)
		if err := verifyFile(v, earlier); !errors.Is(err, jsonfile.ErrMalformed) {
			t.Errorf("%s in a file of version 1 gives %v", g.Name, err)
		}
	}
}

func TestAProofForTwoKeepsItsFileAndGainsItsPlaces(t *testing.T) {
	p := readSample(flatGameSample)
	if match := p.Claim.Matches[0]; len(match.Scores) != 2 || len(match.Places) != 2 {
		t.Fatalf("the outcome is %+v", match.Outcome)
	}
	if !bytes.Equal(must(p.Marshal()), must(os.ReadFile(flatGameSample))) {
		t.Error("the file has changed")
	}
	for name, forge := range map[string]func(*game.Outcome){
		"a score": func(o *game.Outcome) { o.Scores[0]++ },
		"a place": func(o *game.Outcome) { o.Places[1]++ },
	} {
		forged := readSample(flatGameSample)
		forge(&forged.Claim.Matches[0].Outcome)
		if err := verifyFile(sampleVerifier(), must(forged.Marshal())); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("%s that is false gives %v", name, err)
		}
	}
}

// These files were written before claims had scores and places, and must never be made again.
func TestFilesThatNameOnlyAWinnerStillVerify(t *testing.T) {
	const folder = "testdata/winners/"
	own := must(keys.ReadVerifier(bytes.NewReader(must(os.ReadFile(folder + "keys.json")))))
	v := aggregator.Verifier{Games: game.Games{nim.New("patience", 1), nim.New("three", 3)}, Keys: own}
	for name, places := range map[string][]int{"solo.json": {1}, "three.json": {1, 3, 1}} {
		p := readSample(folder + name)
		if match := p.Claim.Matches[0]; match.Winner != nil || !slices.Equal(match.Places, places) {
			t.Errorf("%s has the outcome %+v", name, match.Outcome)
		}
		if err := errors.Join(v.Verify(p), v.Verify(reread(p))); err != nil {
			t.Errorf("%s gives %v", name, err)
		}
		endless := bytes.ReplaceAll(must(os.ReadFile(folder+name)), []byte(`"ending": `), []byte(`"ending": 9`))
		if err := verifyFile(v, endless); !errors.Is(err, aggregator.ErrInvalid) {
			t.Errorf("%s with an unknown ending gives %v", name, err)
		}
	}
}
