package leaderboard

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc/bls12-377/fr"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

// The texts in this file are what released servers have stored. If a test here fails, the store's format
// has changed. They are written with spaces and with "#1" for the key or digest whose last digit is 1.

func expand(text string) string {
	text = regexp.MustCompile(`\s`).ReplaceAllString(text, "")
	return strings.ReplaceAll(text, "#", strings.Repeat("0", 63))
}

func key(n byte) action.PublicKey   { return action.PublicKey{31: n} }
func fileDigest(n byte) keys.Digest { return keys.Digest{31: n} }
func digest(n uint64) game.Digest   { return game.Digest(fr.NewElement(n)) }
func day(n int) time.Time           { return time.Date(2027, 1, n, 0, 0, 0, 0, time.UTC) }

// expectStored commits some writes, and compares a table's only rows with texts by their keys.
func expectStored(t *testing.T, writes []storage.Write, table string, want map[string]string) {
	t.Helper()
	store, err := storage.Open(t.TempDir(), storage.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = store.Close() }()
	if err := store.Commit(writes...); err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for entry, err := range storage.Table[jsontext.Value](table).Scan(store, "", "") {
		if err != nil {
			t.Fatal(err)
		}
		got[entry.Suffix] = string(entry.Row)
	}
	expanded := map[string]string{}
	for key, text := range want {
		expanded[expand(key)] = expand(text)
	}
	if !reflect.DeepEqual(got, expanded) {
		t.Errorf("the table %q has\n%v\nwant\n%v", table, got, expanded)
	}
}

func decodeRow[Row any](t *testing.T, text string) Row {
	t.Helper()
	var row Row
	if err := json.Unmarshal([]byte(expand(text)), &row); err != nil {
		t.Fatal(err)
	}
	return row
}

func TestCompetitionRowKeepsItsBytes(t *testing.T) {
	const text = `{"id": "cup", "game": "nim", "referee": "#1", "no_referee": true,
		"roster": [{"name": "red", "key": "#2"}],
		"opens": "2027-01-01T00:00:00Z", "closes": "2027-01-02T00:00:00Z", "closed": true,
		"max_per_pair": 3, "setups": [{"heap": 9}], "custom_setups": true,
		"context": "cup/abc", "rules_version": 4, "keys": [{"circuit": "fold/17", "key": "#3"}],
		"created": "2027-01-03T00:00:00Z", "counted": 0, "former": [{"name": "blue", "key": "#4"}]}`
	terms := competition.Terms{
		ID:           "cup",
		Game:         "nim",
		Referee:      new(key(1)),
		NoReferee:    true,
		Roster:       []competition.Entrant{{Name: "red", Key: key(2)}},
		Opens:        day(1),
		Closes:       day(2),
		Closed:       true,
		MaxPerPair:   3,
		Setups:       []jsontext.Value{jsontext.Value(`{"heap":9}`)},
		CustomSetups: true,
		Rank:         standings.ByRating,
		Signup:       competition.SignupRoster,
	}
	c := competition.Competition{
		Terms:        terms,
		Context:      "cup/abc",
		RulesVersion: 4,
		Keys:         []aggregator.KeyName{{Circuit: "fold/17", Key: fileDigest(3)}},
		Created:      day(3),
		Former:       []competition.Entrant{{Name: "blue", Key: key(4)}},
	}
	bare := competition.Competition{Terms: competition.Terms{ID: "bare"}}
	expectStored(t, []storage.Write{putCompetition(c), putCompetition(bare)}, "competition", map[string]string{
		"cup": text,
		"bare": `{"id": "bare", "game": "", "roster": [], "context": "", "rules_version": 0, "keys": [],
			"created": "0001-01-01T00:00:00Z", "counted": 0}`,
	})
	if got := decodeRow[competitionRow](t, text).competition(); !reflect.DeepEqual(got, c) {
		t.Errorf("the row is read as %+v", got)
	}
}

func TestCompetitionRowHasMergedProofsOnlyIfTheyAreAccepted(t *testing.T) {
	const text = `{"id": "cup", "game": "", "roster": [], "merged_proofs": true, "context": "cup",
		"rules_version": 0, "keys": [], "created": "0001-01-01T00:00:00Z", "counted": 0}`
	c := competition.Competition{Terms: competition.Terms{ID: "cup", MergedProofs: true}, Context: "cup"}
	expectStored(t, []storage.Write{putCompetition(c)}, "competition", map[string]string{"cup": text})
	if !decodeRow[competitionRow](t, text).competition().MergedProofs {
		t.Error("the row is read without its term")
	}
}

func TestResultRowKeepsItsBytes(t *testing.T) {
	const ending = `"game": "nim", "match": "#1", "context": "cup/abc", "players": ["#2", "#3"], "referee": "#4",
		"first_action": 1, "actions": 7, "anchored": true, "finished": true, "winner": 0, "ended_by": "resign",`
	const text = `{` + ending + `"proof": "#5", "received": "2027-01-01T00:00:00Z", "history": "#6",
		"voided": "2027-01-02T00:00:00Z", "void": true,
		"disputes": [{` + ending + `"proof": "#7", "received": "2027-01-03T00:00:00Z", "history": "#8"}],
		"files": [{"history": "#9", "finished": true, "winner": 0, "ended_by": "resign",
			"received": "2027-01-04T00:00:00Z"}],
		"suspended": true, "ruling": {"winner": 1, "by": "admin", "reason": "seen", "made": "2027-01-05T00:00:00Z"}}`
	summary := aggregator.Summary{
		Game:        "nim",
		Match:       digest(1),
		Context:     "cup/abc",
		Players:     []action.PublicKey{key(2), key(3)},
		Referee:     new(key(4)),
		FirstAction: 1,
		Actions:     7,
		Anchored:    true,
		Outcome:     game.Outcome{Finished: true, Winner: new(0), EndedBy: new(game.ByResignation)},
	}
	dispute := competition.Dispute{
		Summary:  summary,
		Evidence: competition.Evidence{Proof: fileDigest(7), Received: day(3)},
		History:  digest(8),
	}
	result := competition.Result{
		Summary:   summary,
		Evidence:  competition.Evidence{Proof: fileDigest(5), Received: day(1)},
		History:   digest(6),
		Voided:    day(2),
		Void:      true,
		Disputes:  []competition.Dispute{dispute},
		Files:     []competition.MatchFile{{History: digest(9), Outcome: summary.Outcome, Received: day(4)}},
		Suspended: true,
		Ruling: &competition.Ruling{
			Ranking: aggregator.Ranking{Winner: new(1)}, By: competition.ByAdmin, Reason: "seen", Made: day(5),
		},
	}
	writes := []storage.Write{putResult("cup", result), putResult("bare", competition.Result{})}
	expectStored(t, writes, "result", map[string]string{
		"cup/#1": text,
		"bare/#0": `{"game": "", "match": "#0", "context": "", "players": [], "referee": null, "first_action": 0,
			"actions": 0, "anchored": false, "finished": false, "winner": null, "ended_by": null, "proof": "#0",
			"received": "0001-01-01T00:00:00Z", "history": "#0", "void": false, "disputes": [], "suspended": false}`,
	})

	// Such a row has no places, which follow from its winner.
	result.Places = []int{1, 2}
	result.Disputes[0].Places = result.Places
	result.Files[0].Places = result.Places
	if got := decodeRow[resultRow](t, text).result(); !reflect.DeepEqual(got, result) {
		t.Errorf("the row is read as %+v", got)
	}
}

func TestFeedRowsKeepTheirBytes(t *testing.T) {
	var result competition.Result
	result.Match = digest(1)
	result.Players = []action.PublicKey{key(2), key(3)}
	result.Received = time.Unix(0, 0xff)
	expectStored(t, putInFeeds("cup", result), "feed", map[string]string{
		"cup/all/7fffffffffffff00#1": `"#1"`,
		"cup/#2/7fffffffffffff00#1":  `"#1"`,
		"cup/#3/7fffffffffffff00#1":  `"#1"`,
	})
}

func TestFileRowsKeepTheirBytes(t *testing.T) {
	const file = "{\"a\":1}\n"
	want := map[string]string{"digest": `"{\"a\":1}\n"`}
	expectStored(t, []storage.Write{proofFiles.Put("digest", file)}, "evidence", want)
	expectStored(t, []storage.Write{matchFiles.Put("digest", file)}, "match-file", want)
}
