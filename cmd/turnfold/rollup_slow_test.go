//go:build slow

package main_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/standings"
)

// newSeasonUser returns a user with the keys that the tests of seasons share. The other tests' keys must not gain
// a lift. TURNFOLD_TEST_HOME keeps these from one run to the next.
func newSeasonUser(t testing.TB) user {
	u := newUserWithoutKeys(t)
	keys := filepath.Join(cmp.Or(os.Getenv("TURNFOLD_TEST_HOME"), filepath.Dir(binary)), "season-keys")
	u.check(os.MkdirAll(keys, 0o700))
	u.check(os.Symlink(keys, u.path("keys")))
	return u
}

type table struct {
	rollup.Counts
	Level     game.Level        `json:"level"`
	Standings []standings.Rated `json:"standings"`
}

// wantSameRecords compares two tables that may be ranked in different ways.
func wantSameRecords(t testing.TB, got, want []standings.Rated) {
	t.Helper()
	for _, row := range want {
		isSame := func(other standings.Rated) bool { return other.Key == row.Key && other.Record == row.Record }
		if len(got) != len(want) || !slices.ContainsFunc(got, isSame) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func (u user) matchID(file string) string {
	u.Helper()
	return decodeJSON[struct {
		Match string `json:"match"`
	}](u, u.stdout("replay --json "+file)).Match
}

func TestASeasonOfEveryKindOfInput(t *testing.T) {
	u := newSeasonUser(t)
	context := u.startSeason("spring", 0, "red", "blue", "green")
	for i, pair := range strings.Split("red blue,blue green,green red,red blue,blue red,red green,blue green", ",") {
		winner, loser, _ := strings.Cut(pair, " ")
		u.playBetween(fmt.Sprint("m", i, ".json"), context, winner, loser)
	}
	u.playBetween("friendly.json", "", "red", "blue")

	// The first round is killed once its steps are stored.
	const firstRound = "rollup add spring m0.json m1.json -o first.json"
	killed := launch(t, u.command(firstRound))
	killed.waitForOutput("Rolling up")
	killed.kill()
	u.succeeds("rollup show spring", "0 matches")
	u.succeeds(firstRound, "Added 2 matches")

	// The second has a match in two folds, a tournament with a friendly and a match that is in, and a merged proof.
	u.succeeds("prove m2.json --action 1 -o a1.json")
	u.succeeds("prove m2.json --action 2 -o a2.json")
	u.succeeds("link a1.json a2.json -o linked.json")
	u.succeeds("tournament prove m3.json friendly.json m0.json m4.json -o cup.json")
	u.succeeds("prove m5.json -o g5.json")
	u.succeeds("prove m6.json -o g6.json")
	u.succeeds("merge g5.json g6.json -o merged.json")
	u.succeeds("rollup add spring linked.json cup.json merged.json -o second.json",
		"Added 5 matches", "[wrong_context]", "[already_in]")
	u.succeeds("rollup add spring m3.json -o again.json", "Nothing was new")
	if u.read("again.json") != u.read("second.json") {
		t.Error("a match that was in changed the season")
	}

	u.succeeds("keys export -o keys.json")
	verifier := u.withHome(t.TempDir())
	proved := decodeJSON[table](t, verifier.stdout("verify second.json --extends first.json --keys keys.json --json"))
	if proved.Level != rollup.LevelSeason || proved.Matches != 7 || proved.Rounds != 2 {
		t.Errorf("got %+v", proved)
	}
	u.succeeds("tournament prove m0.json m1.json m2.json m3.json m4.json m5.json m6.json -o all.json")
	listed := decodeJSON[table](t, u.stdout("tournament standings all.json --json"))
	wantSameRecords(t, proved.Standings, listed.Standings)
	verifier.exits(statusRejected, "verify first.json --extends second.json --keys keys.json", "comes before")

	u.succeeds("rollup void spring " + u.matchID("m0.json")[:12] + " -o third.json")
	u.succeeds("verify third.json --extends first.json", "7 matches, 1 void, 0 rulings", "counts 6 matches")
	u.succeeds("rollup receipt spring --match-id " + u.matchID("m0.json") + " -o receipt.json")
	u.succeeds("verify receipt.json --season third.json", "red wins, but the match is void")
}

func TestASeasonOfScores(t *testing.T) {
	u := newSeasonUser(t)
	u.succeeds("player new red")
	u.writeRoster()
	umpire := decodeJSON[competition.Entrant](t, u.stdout("player new umpire --json"))
	const terms = `{"game": "arkanoid", "referee": %q, "max_attempts": 2, "context": "runs"}`
	u.write("terms.json", fmt.Sprintf(terms, umpire.Key))
	u.succeeds("rollup new runs --terms terms.json")
	u.write("script.json", `{"game": "arkanoid", "context": "runs", "referee": "umpire", "players": ["red"],
		"actions": [{"seat": 0, "kind": "start"}, {"seat": 0, "kind": "resign"}]}`)
	for _, file := range []string{"1.json", "2.json", "3.json"} {
		u.succeeds("play script.json -o " + file)
	}
	u.succeeds("rollup add runs 1.json 2.json 3.json --roster roster.csv --pack=false", "Added 2", "[attempt_limit]")
	u.succeeds("rollup uphold runs " + u.matchID("2.json") + " --score 70 -o season.json")
	proved := decodeJSON[table](t, u.stdout("verify season.json --json"))
	if row := proved.Standings[0]; row.Played != 2 || *row.BestScore != 70 || proved.Rulings != 1 {
		t.Errorf("got %+v", proved)
	}
}

func TestAServerKeepsASeason(t *testing.T) {
	u := newSeasonUser(t)
	s := startServer(t, u.command(serveCommand+" --season-every 100ms"))
	api := s.proverClient()
	u.playDuel("match.json", "", blueResigns) // This makes the players.
	u.writeRoster()
	u.write("duel.json", duel)
	u.succeeds("competition create cup --roster roster.csv --no-referee --setup duel.json")
	context := u.cupContext()
	prover := u.withHome(newSeasonUser(t).home)
	submit := func(file, winner, loser string) {
		u.playBetween(file, context, winner, loser)
		prover.succeeds("prove " + file + " -o proof.json")
		u.succeeds("submit proof.json")
	}
	awaitCounts := func(isReached func(rollup.Counts) bool) {
		for {
			counts, _ := api.SeasonCounts(t.Context(), "cup")
			if isReached(counts) {
				return
			}
			time.Sleep(pollInterval)
		}
	}

	// The server holds the actions of one match, and only the proof of the other, whose loser is new.
	submit("held.json", "red", "blue")
	held, err := game.ReadMatch(strings.NewReader(u.read("held.json")))
	u.check(err)
	_, err = api.PostMatch(t.Context(), held)
	u.check(err)
	u.succeeds("competition audit cup", "the proofs of 1 match")
	if page := fetch(t, s.url+"/v1/competitions/cup/season"); !strings.Contains(page, "is making one") {
		t.Fatal(page)
	}
	u.succeeds("player new green")
	u.writeRoster()
	u.succeeds("competition update cup --roster roster.csv")
	submit("sent.json", "blue", "green")
	awaitCounts(func(c rollup.Counts) bool { return c.Matches == 2 })
	u.write("first.json", fetch(t, s.url+"/v1/competitions/cup/season"))
	u.succeeds("competition audit cup", "The season proof shows 2 of them")

	u.succeeds("competition void cup " + u.matchID("held.json"))
	awaitCounts(func(c rollup.Counts) bool { return c.Voids == 1 })
	u.write("second.json", fetch(t, s.url+"/v1/competitions/cup/season"))
	proved := decodeJSON[table](t, u.stdout("verify second.json --extends first.json --json"))
	served := decodeJSON[competition.Standings](t, u.stdout("competition standings cup --json"))
	if !reflect.DeepEqual(proved.Standings, served.Standings) || proved.Admitted != 1 {
		t.Errorf("the proof has %+v, and the server %+v", proved, served.Standings)
	}

	// A server that no longer extends the season still serves it, and an audit fetches only what is newer.
	s.interrupt()
	s = startServer(t, u.command(serveCommand+" --seasons none"))
	submit("newer.json", "green", "red")
	u.succeeds("competition audit cup", "the proofs of 2 matches", "The season proof shows 1 of them")
	u.succeeds("rollup receipt cup --to " + s.url + " --player green -o receipt.json")
	u.succeeds("verify receipt.json --season second.json", "played 1, won 0, drawn 0, lost 1")
}

func TestWorkersProveASeason(t *testing.T) {
	temporal := startTemporal(t, anyFreePort)
	u := clusterUser{user: newSeasonUser(t), temporal: temporal.address}
	context := u.startSeason("spring", 0, "red", "blue")
	worker := u.startWorker("--max-memory 6GB")
	for _, round := range []string{"1", "2"} {
		u.playBetween("match.json", context, "red", "blue")
		launch(t, u.clusterCommand("rollup add spring match.json -o "+round+".json")).waitForSuccess()
	}
	u.succeeds("verify 2.json --extends 1.json", "2 matches")
	for circuit, want := range map[string]int{"arena/1/step": 2, "season/1": 2, liftCircuitName: 3} {
		if made := worker.proofsMade(circuit); made != want {
			t.Errorf("the worker made %d proofs of %s, not %d", made, circuit, want)
		}
	}
}
