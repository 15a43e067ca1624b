package cli

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/darts"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/server"
	"github.com/turnfold/turnfold/standings"
)

var dartsGames = game.Games{darts.Solo, darts.Trio, darts.Knockout, darts.Practice}

// An operator runs the commands of a program that has the games of darts, beside its server.
type operator struct {
	*testing.T
	home    string
	players []action.Signer
	referee action.Signer
}

// newOperator works in a new folder, where roster.csv has five players, who are called a to e.
func newOperator(t *testing.T) operator {
	t.Chdir(t.TempDir())
	t.Setenv(serverVariable, "")
	o := operator{T: t, home: t.TempDir()}
	o.referee = o.newKey()
	roster := ""
	for _, name := range "abcde" {
		key := o.newKey()
		o.players = append(o.players, key)
		roster += fmt.Sprintf("%c,%s\n", name, key.Public())
	}
	o.check(os.WriteFile("roster.csv", []byte(roster), 0o600))

	// A server sets a limit on the memory of its whole process.
	limit := debug.SetMemoryLimit(-1)
	t.Cleanup(func() { debug.SetMemoryLimit(limit) })
	ctx, stop := context.WithCancel(context.Background())
	announced, stdout := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		o.execute(ctx, "serve --listen 127.0.0.1:0 --rate 0", stdout)
		_ = stdout.Close()
	}()
	t.Cleanup(func() {
		stop()
		<-ended
	})
	_, err := bufio.NewReader(announced).ReadString('\n')
	o.check(err)
	go func() { _, _ = io.Copy(io.Discard, announced) }()
	return o
}

func (o operator) check(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o operator) newKey() action.Signer {
	key, err := action.GenerateKey(rand.Reader)
	o.check(err)
	return key
}

// execute returns a command's exit status and its standard error.
func (o operator) execute(ctx context.Context, line string, stdout io.Writer) (status int, notices string) {
	stderr, err := os.CreateTemp(filepath.Dir(o.home), "stderr")
	if err != nil {
		return -1, err.Error()
	}
	defer func() { _ = stderr.Close() }()
	p := &program{name: "darts", games: dartsGames, stdout: stdout, stderr: stderr}
	status = p.run(ctx, append(strings.Fields(line), "--home", o.home))
	text, _ := os.ReadFile(stderr.Name())
	return status, string(text)
}

// exits runs a command that must end with a status and print a match for each pattern. It returns the standard output.
func (o operator) exits(wantStatus int, line string, patterns ...string) string {
	o.Helper()
	var stdout bytes.Buffer
	status, notices := o.execute(o.Context(), line, &stdout)
	printed := stdout.String() + notices
	if status != wantStatus {
		o.Fatalf("%s: want status %d, got %d and:\n%s", line, wantStatus, status, printed)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(printed) {
			o.Fatalf("%s: want %q, got:\n%s", line, pattern, printed)
		}
	}
	return stdout.String()
}

func (o operator) succeeds(line string, patterns ...string) string {
	o.Helper()
	return o.exits(0, line, patterns...)
}

// create opens a competition under the name of its game, and returns its context.
func (o operator) create(g *rules.Game) string {
	const line = "competition create %s --game %[1]s --roster roster.csv --referee %s --json"
	var created competition.Competition
	o.check(json.Unmarshal([]byte(o.succeeds(fmt.Sprintf(line, g.Name, o.referee.Public()))), &created))
	return created.Context
}

// play writes a file for each way to end one match between the players with these letters, and returns its ID.
func (o operator) play(g *rules.Game, event, players string, wordsByFile map[string]string) string {
	seating := game.Seating{Game: g, Context: event, Referee: o.referee}
	for _, letter := range players {
		seating.Players = append(seating.Players, o.players[letter-'a'])
	}
	start, err := game.NewHotseat(o.Context(), seating, rand.Reader)
	o.check(err)
	for file, words := range wordsByFile {
		h := *start
		for _, a := range darts.Actions(words) {
			_, err := h.Play(o.Context(), a)
			o.check(err)
		}
		o.check(output(file).write(&h.Match))
	}
	return start.Position.Match().String()
}

// expectAuditedTable checks that the audit passes, and that its folder gives these rows with no server.
func (o operator) expectAuditedTable(id, rows string) {
	o.Helper()
	folder := filepath.Join(o.TempDir(), "audit")
	o.succeeds("competition audit "+id+" -o "+folder, "follows from the proofs")
	const line = "tournament standings %s/proofs --roster %[1]s/roster.csv --counted %[1]s/counted.json --format csv"
	table := regexp.MustCompile(`,\w{64}`).ReplaceAllString(o.succeeds(fmt.Sprintf(line, folder)), "")
	if got := strings.Join(strings.Fields(table)[1:], " "); got != rows {
		o.Errorf("the table is %s, want %s", got, rows)
	}
}

// A liar changes the first row of a server's table, or its rulings, or both.
type liar struct {
	competition.Source
	row    func(*standings.Rated)
	ruling func(*competition.Ruling)
}

func (l liar) Standings(ctx context.Context, id string) (competition.Standings, error) {
	table, err := l.Source.Standings(ctx, id)
	if err == nil && l.row != nil {
		l.row(&table.Standings[0])
	}
	return table, err
}

func (l liar) Results(ctx context.Context, id string) iter.Seq2[competition.Result, error] {
	return func(yield func(competition.Result, error) bool) {
		for result, err := range l.Source.Results(ctx, id) {
			if result.Ruling != nil && l.ruling != nil {
				l.ruling(result.Ruling)
			}
			if !yield(result, err) {
				return
			}
		}
	}
}

func (o operator) expectAuditToCatch(id string, source liar) {
	o.Helper()
	running, err := server.Find(o.home)
	o.check(err)
	source.Source, err = client.New(running.URL)
	o.check(err)
	set, err := keys.Open(o.home, keys.Local, keys.Options{})
	o.check(err)
	verifier := aggregator.Verifier{Games: dartsGames, Keys: set.Verifier()}
	auditor := competition.Auditor{Source: source, Verifier: verifier}
	if _, err := auditor.Audit(o.Context(), id); !errors.Is(err, competition.ErrAudit) {
		o.Errorf("the audit of a lie gives %v", err)
	}
}

func TestCompetitionsOfOneSeatAndOfMany(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes keys and folds")
	}
	o := newOperator(t)
	o.rankByBestScore()
	o.rankByPlacement()
	o.exits(statusRefused, "tournament standings low-proof.json true-proof.json --mixed", "choose with --rank")
	o.succeeds("tournament standings low-proof.json true-proof.json --rank best-score", "BEST", "Not eligible")
	o.openToAnyone()
	o.storeTwoEndings()
}

func (o operator) rankByBestScore() {
	event := o.create(darts.Solo)
	match := o.play(darts.Solo, event, "a", map[string]string{"low.json": "0:5", "high.json": "0:60"})
	o.play(darts.Solo, event, "b", map[string]string{"other.json": "0:30"})
	for _, name := range []string{"low", "high", "other"} {
		o.succeeds(fmt.Sprintf("prove %s.json --action 1 -o %[1]s-proof.json", name))
	}
	o.succeeds("verify high-proof.json --score-at-least 60", "seat 0 scores 60\n", "a best score of 60")
	o.succeeds("verify high-proof.json --json", `"winner": null`, `"scores": \[\s+60\s+\],\s+"places": \[\s+1\s+\]`)
	o.exits(statusRefused, "verify high-proof.json --score-at-least 61", "of 61 asked for")
	o.exits(statusRefused, "verify high-proof.json low-proof.json --score-at-least 1", "two different results")

	o.succeeds("submit low-proof.json", "now counts in solo, with the score 5")
	o.succeeds("submit other-proof.json --json", `"scores": \[\s+30`)
	o.exits(statusRefused, "submit high-proof.json", "has another result")
	o.succeeds("competition matches solo", `SCORE`, `a +5 +disputed`)
	o.succeeds("competition standings solo", `PLAYED +BEST\n1 +b +\w+ +1 +30\n2 +a +\w+ +1 +5\n- +`)
	o.exits(statusUsage, "competition uphold solo "+match+" --draw --reason level", "neither won nor drawn")
	o.succeeds("competition uphold solo "+match+" --score 60 --reason seen", "seat 0 scores 60: seen")
	o.succeeds("competition remove solo c")
	o.succeeds("competition remove solo " + o.players[3].Public().String()[:shownKeyDigits])
	o.expectAuditedTable("solo", "1,a,1,60 2,b,1,30 ,e,0,")
	o.expectAuditToCatch("solo", liar{row: func(r *standings.Rated) { r.BestScore = new(61) }})
	o.expectAuditToCatch("solo", liar{row: func(r *standings.Rated) { r.Rank = 2 }})
	o.expectAuditToCatch("solo", liar{
		row:    func(r *standings.Rated) { r.BestScore = new(61) },
		ruling: func(r *competition.Ruling) { r.Scores = []int{61} },
	})

	o.succeeds("competition rename solo b a")
	o.succeeds("competition matches solo", fmt.Sprintf(`a \(%.16s\) +30`, o.players[1].Public()))
	o.exits(statusUsage, "competition remove solo a", "2 players go by")
}

func (o operator) rankByPlacement() {
	// The second seat leaves, and the others play on. Then the last takes back its throw.
	endings := map[string]string{"true.json": "0:9 1resign 2:7 3:1", "false.json": "0:9 1resign 2:7 3:8"}
	match := o.play(darts.Knockout, o.create(darts.Knockout), "abcd", endings)
	o.succeeds("submit false.json --keyset local", "seat 0 is 1st, seat 3 2nd, seat 2 3rd and seat 1 4th")
	o.exits(statusRefused, "submit true.json --keyset local -o true-proof.json", "neither counts until a ruling")
	o.succeeds("verify true-proof.json", `scores +seat 0 9 \(1st\), seat 1 0 \(4th\)`)
	o.exits(statusRefused, "submit false.json --keyset local", "seat 3 signed two different actions")
	o.succeeds("competition matches knockout", "PLACES", "1 3 2 4 +disputed, ruled on by the server")
	o.expectAuditedTable("knockout", "1,a,1,1,0,0,3 2,c,1,0,0,1,2 3,b,1,0,0,1,1 4,d,1,0,0,1,0 ,e,0,0,0,0,0")
	o.expectAuditToCatch("knockout", liar{row: func(r *standings.Rated) { r.Points++ }})
	o.expectAuditToCatch("knockout", liar{ruling: func(r *competition.Ruling) { r.Places = []int{1, 2} }})

	o.succeeds("competition uphold knockout "+match+" --places 1,3,1,4 --reason agreed", "seat 2 1st")
	o.succeeds("competition rename knockout a Ada", "as Ada")
	o.succeeds(fmt.Sprint("competition move knockout Ada ", o.players[4].Public()), "Ada now has the key")
	o.succeeds("competition remove knockout d")
	o.succeeds(fmt.Sprint("competition add knockout ", o.newKey().Public(), " f"))
	o.succeeds("competition audit knockout", "moved to new keys")
	o.succeeds("competition standings knockout --json", `"rank": "placement"`, `"points": 2.5`)
	o.succeeds("competition uphold knockout " + match + " --places 1,3,2,4 --reason corrected")
	o.expectAuditedTable("knockout", "1,Ada,1,1,0,0,3 2,c,1,0,0,1,2 3,b,1,0,0,1,1 4,d,1,0,0,1,0 ,f,0,0,0,0,0")
}

func (o operator) openToAnyone() {
	o.succeeds("competition create open --game knockout --signup open --clock 2m --closes 2999-05-31",
		`sign-up +open`, `, the server\n +clock +2m0s`, "10 for each pair", "closes +2999-05-31, at the end")
	o.succeeds("competition update open --closes 2999-05-31T18:00+01:00 --no-referee",
		`2999-05-31 18:00 \+01:00`, "none")
	o.succeeds("competition update open --server-referee --no-spectators", `clock +1m0s`, "not allowed")
	unlimited := o.succeeds("competition create free --game knockout --signup open --max-per-pair 0")
	if strings.Contains(unlimited, "limit") {
		o.Errorf("it has a limit:\n%s", unlimited)
	}
	o.succeeds("competition create daily --game solo --signup open --max-attempts 3", "3 attempts for each player")
	o.exits(statusUsage, "competition update daily --referee "+o.referee.Public().String(), "it must be the referee")
	o.exits(statusUsage, "competition create bad --game practice", "has no winner")
	o.exits(statusUsage, "competition create bad --game solo --rank rating", "ranks by best_score")
	o.exits(statusUsage, "competition create bad --clock 0.5s", "whole seconds")
}

// storeTwoEndings works in a second home with the same keys, since the server has the store of the first.
func (o operator) storeTwoEndings() {
	sharedKeys := filepath.Join(o.home, "keys")
	o.home = o.TempDir()
	o.check(os.Symlink(sharedKeys, filepath.Join(o.home, "keys")))
	match := o.play(darts.Practice, "", "ab", map[string]string{"whole.json": "0:1 1:7", "cut.json": "0:1 1resign"})
	o.succeeds("prove whole.json -o whole-proof.json")
	o.succeeds("prove cut.json -o cut-proof.json")
	o.succeeds("list", `SCORES`, `the match has ended +1 7\n`, `the match has ended by resignation +1 0\n`)
	o.succeeds("show "+match, "seat 0 1, seat 1 7")
	o.succeeds("verify cut-proof.json whole-proof.json --score-at-least 7")
	o.succeeds("tournament standings whole-proof.json", "has no winner")
}
