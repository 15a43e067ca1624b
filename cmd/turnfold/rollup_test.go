package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/standings"
)

// playBetween writes a duel between two of the home's players, in which both pass and the loser then resigns.
func (u user) playBetween(file, context, winner, loser string) {
	u.Helper()
	const script = `{"game": "arena", "context": %q, "players": [%q, %q], "setup": %s, "actions": [%s, %s]}`
	u.write("script.json", fmt.Sprintf(script, context, winner, loser, duel, redPasses, blueResigns))
	u.succeeds("play script.json -o " + file)
}

// startSeason makes some players and a season of duels among them, and returns its context.
func (u user) startSeason(name string, maxPerPair int, players ...string) string {
	u.Helper()
	for _, player := range players {
		u.succeeds("player new " + player)
	}
	u.writeRoster()
	roster, err := standings.ReadRoster(strings.NewReader(u.read("roster.csv")))
	u.check(err)
	entrants, err := json.Marshal(competition.Entrants(roster))
	u.check(err)
	const terms = `{"game": "arena", "no_referee": true, "max_per_pair": %d, "setups": [%s], "roster": %s}`
	u.write("terms.json", fmt.Sprintf(terms, maxPerPair, duel, entrants))
	return decodeJSON[struct {
		Context string `json:"context"`
	}](u, u.stdout("rollup new "+name+" --terms terms.json --json")).Context
}

func TestASeasonNamesWhatItRefuses(t *testing.T) {
	t.Parallel()
	u := newUserWithoutKeys(t)
	context := u.startSeason("spring", 1, "red", "blue")
	u.check(os.Mkdir(u.path("round"), 0o700))
	u.playBetween("round/1.json", context, "red", "blue")
	u.playBetween("round/2.json", context, "blue", "red")
	u.playBetween("round/friendly.json", "", "red", "blue")
	u.playBetween("round/stranger.json", context, "red", "green")
	u.write("round/twice.json", u.read("round/1.json"))

	u.succeeds("rollup add spring round --dry-run", "would take 1 match",
		"2.json: match", "[pair_limit]", "[wrong_context]", "[not_on_roster]", "twice.json: match", "[already_in]")
	u.writeRoster()
	u.succeeds("rollup add spring round/stranger.json --roster roster.csv --dry-run", "would take 1 match")

	// None of these proves anything, or the home would have keys.
	u.exits(statusRejected, "rollup add spring round/friendly.json -o season.json --json", `"wrong_context"`)
	u.exits(statusBadInput, "rollup add spring terms.json", "nothing was proved")
	u.exits(statusBadInput, "rollup add spring --roster roster.csv", "first round needs one")
	u.exits(statusBadInput, "rollup add autumn round", `no season "autumn"`)
	u.exits(statusMachine, "rollup add spring round --max-memory 1GB", "a season proof needs about")
	u.exits(statusMachine, "rollup add spring round --keyset league", "rollup setup")
	u.exits(statusBadInput, "rollup void spring 3fa9c2d1", "no match whose ID")
	u.exits(statusBadInput, "rollup show spring -o season.json", "no match yet")
	u.succeeds("rollup show spring", context, "0 matches")
	if u.exists("season.json") || strings.Contains(u.succeeds("keys list"), "arena") {
		t.Error("a refused round left something behind")
	}
}

func TestSeasonTerms(t *testing.T) {
	t.Parallel()
	u := newUserWithoutKeys(t)
	u.write("served.json", `{"id": "cup", "game": "arena", "no_referee": true, "context": "cup/abc",
		"rules_version": 1, "keys": [], "created": "2027-01-01T00:00:00Z", "counted": 3}`)
	u.succeeds("rollup new cup --terms served.json", `"cup/abc"`)
	u.exits(statusBadInput, "rollup new cup --terms served.json --json", `"exists"`)
	u.exits(statusBadInput, "rollup new a/b --terms served.json", "a season's name")

	for terms, want := range map[string]string{
		`{"game": "arena"}`: "no_referee",
		`{"game": "arena", "no_referee": true, "limt": 1}`: "limt",
		`{"game": "lottery", "no_referee": true}`:          "no winner",
		`{"game": "arena", "rules_version": 9}`:            "version 9",
		`[]`:                                               "bad.json",
	} {
		u.write("bad.json", terms)
		u.exits(statusBadInput, "rollup new other --terms bad.json", want)
	}
}

func TestVerifyingTheSampleSeason(t *testing.T) {
	t.Parallel()
	u := newUserWithoutKeys(t)
	u.check(os.CopyFS(u.dir, os.DirFS(filepath.Join(repositoryRoot, "rollup", "testdata"))))
	const verify = "verify --keys keys.json "

	type row struct {
		Key    string `json:"key"`
		Played int    `json:"played"`
		Wins   int    `json:"wins"`
		Losses int    `json:"losses"`
	}
	shown := decodeJSON[struct {
		Valid     bool   `json:"valid"`
		Level     string `json:"level"`
		Voids     int    `json:"voids"`
		Standings []row  `json:"standings"`
	}](t, u.stdout(verify+"season.json --extends first.json --json"))
	second := shown.Standings[1]
	if !shown.Valid || shown.Level != "season" || shown.Voids != 1 || second != (row{second.Key, 2, 1, 1}) {
		t.Errorf("got %+v", shown)
	}
	u.succeeds(verify+"season.json --level season", "3 matches, 1 void, 0 rulings", "RATING", "season/1")
	u.succeeds(verify+"receipt.json --season season.json", "red wins, but the match is void")

	u.succeeds(verify+"receipt.json --level receipt", "only its operator's signed word")
	u.exits(statusBadInput, verify+"receipt.json", "--season FILE")
	u.exits(statusRejected, verify+"first.json --extends season.json --json", `"not_shown"`, `"valid": false`)
	u.exits(statusRejected, verify+"receipt.json --season first.json", "does not extend")
	u.exits(statusRejected, verify+"season.json --level game --json", `"wrong_level"`)
	u.exits(statusBadInput, verify+"season.json --player "+second.Key, "not for a season file")
	u.exits(statusBadInput, verify+"season.json first.json", "by itself")
	u.exits(statusMachine, "verify season.json", "keys export")

	u.write("forged.json", strings.Replace(u.read("season.json"), `"voids": 1`, `"voids": 0`, 1))
	u.exits(statusRejected, verify+"forged.json --json", `"invalid_proof"`)
	u.exits(statusRejected, verify+"season.json --extends forged.json", "forged.json: the proof does not hold")
	u.write("cut.json", u.read("season.json")[:1000])
	u.exits(statusBadInput, verify+"cut.json", "cut.json")
}
