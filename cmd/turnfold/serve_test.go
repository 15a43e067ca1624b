package main_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules/arena"
)

const duel = `{"pieces": [
	{"id": 1, "seat": 0, "x": 0, "y": 0, "unit": "archer"}, {"id": 2, "seat": 1, "x": 9, "y": 9, "unit": "hero"}]}`

// resignation plays a duel in which blue gives up after some actions.
func (d desk) resignation(file, context, actions string) {
	d.write("script.json", fmt.Sprintf(`{"game": "arena", "context": %q, "players": ["red", "blue"], "setup": %s,
		"actions": [%s{"seat": 1, "kind": "resign"}]}`, context, duel, actions))
	d.expect(0, "play script.json -o "+file)
}

// cupContext asks the home's running server.
func (d desk) cupContext() string {
	var cup client.Competition
	d.check(json.Unmarshal([]byte(d.expect(0, "competition show cup --json")), &cup))
	return cup.Context
}

// openCup creates a competition on the home's running server, and returns some proofs
// for it. The proof of a match's only action is a game proof, and quick to make.
func (d desk) openCup(results int) (proofs []*aggregator.Proof) {
	d.resignation("match.json", "", "")
	d.writeRoster()
	d.write("duel.json", duel)
	d.expect(0, "competition create cup --roster roster.csv --no-referee --setup duel.json")
	// The server has its own home's store.
	prover := newDesk(d.T)
	prover.dir = d.dir
	context := d.cupContext()
	for range results {
		d.resignation("match.json", context, "")
		prover.expect(0, "prove match.json --action 1 -o proof.json")
		proof, err := aggregator.ReadProof(bytes.NewReader(d.read("proof.json")))
		d.check(err)
		proofs = append(proofs, proof)
	}
	return proofs
}

func (d desk) writeRoster() {
	d.write("roster.csv", strings.ReplaceAll(d.expect(0, "player list"), "  ", ","))
}

func TestServeRunsASeason(t *testing.T) {
	dir := t.TempDir()
	operator := desk{t, dir, "operator"}
	player := desk{t, dir, "player"}
	auditor := desk{t, dir, "auditor"}
	heir := desk{t, dir, "heir"}
	player.resignation("friendly.json", "", "")
	player.writeRoster()

	operator.expect(2, "competition list", "no server is running")
	server, url := operator.serve()
	to := " --to " + url
	operator.expect(3, "prove friendly.json", "-o")
	operator.expect(2, "competition create cup --roster roster.csv", "--no-referee")
	operator.write("nobody.csv", "name,key\n")
	operator.expect(2, "competition create cup --roster nobody.csv --no-referee", "no players")
	operator.expect(0, "competition create cup --roster roster.csv --no-referee --closes 2999-12-31", "is open", "3000-01-01T00:00:00Z")
	operator.expect(2, "competition update cup --closes=", "the word none")
	operator.expect(2, "competition update cup --closes 9999-12-31", "9999; for no limit")
	operator.expect(2, "competition update cup --closes 0001-01-01T00:00:00Z", "from 1970")
	operator.expect(0, "competition show cup", "3000-01-01T00:00:00Z", "1 pinned")

	context := operator.cupContext()
	player.resignation("match.json", context, `{"seat": 0, "kind": "pass"},`)
	player.expect(1, "submit match.json --json"+to, `"custom_setup"`)
	operator.write("duel.json", duel)
	operator.expect(0, "competition update cup --setup duel.json")
	player.expect(2, "competition close cup"+to, "TURNFOLD_ADMIN_TOKEN")

	if out := player.expect(1, "submit friendly.json --competition cup --json"+to, `"wrong_context"`); strings.Contains(out, "Fetching") {
		t.Error("it fetched keys for a match that cannot count")
	}
	player.expect(0, "submit match.json -o proof.json"+to, "Fetching the proving key of fold/", "now counts in cup")
	player.expect(0, "submit proof.json --competition cup"+to, "already counts")
	player.resignation("again.json", context, "")
	operator.expect(0, "competition update cup --max-per-pair 1 --closes none", "1 for each pair")
	player.expect(1, "submit again.json --json"+to, `"pair_limit"`)

	auditor.expect(1, "keys import "+url+" --keyset league --expect "+strings.Repeat("0", 64), "digest")
	auditor.expect(0, "keys import "+url+" --keyset league", "Fetching")
	auditor.expect(0, "competition audit cup --keyset league -o cup"+to, "follows from the proofs of 1 match")
	type table struct {
		Standings []struct {
			Name                string `json:"name"`
			Wins, Draws, Losses int    `json:",case:ignore"`
		} `json:"standings"`
	}
	for _, line := range []string{"competition standings cup" + to, "tournament standings cup/proofs --keys cup/keys.json --roster cup/roster.csv --counted cup/counted.json"} {
		var got table
		auditor.check(json.Unmarshal([]byte(auditor.expect(0, line+" --json")), &got))
		if fmt.Sprint(got.Standings) != "[{red 1 0 0} {blue 0 0 1}]" {
			t.Errorf("%s gives %v", line, got)
		}
	}

	operator.expect(0, "backup -o backup.zip")
	match := strings.Fields(operator.expect(0, "competition matches cup", "red v blue"))[5]
	operator.expect(0, "competition void cup "+match, "is void")
	player.expect(1, "submit proof.json"+to, "voided")
	operator.expect(0, "competition close cup", "is closed")
	player.expect(1, "submit again.json"+to, "cup is closed")

	if runtime.GOOS != "windows" {
		operator.check(errors.Join(server.Process.Signal(os.Interrupt), server.Wait()))
		token, err := os.ReadFile(filepath.Join(dir, "operator", "tokens", "admin"))
		if log := fmt.Sprint(server.Stderr); err != nil || strings.Contains(log, strings.TrimSpace(string(token))) || !strings.Contains(log, "shutting down") {
			t.Errorf("%v, and the log is %s", err, log)
		}
		operator.expect(0, "backup -o stopped.zip")
	}

	operator.expect(2, "restore backup.zip", "not empty")
	heir.expect(2, "restore proof.json", "not a whole backup")
	heir.expect(0, "restore backup.zip")
	heir.serve()
	heir.expect(0, "competition audit cup", "follows from the proofs of 1 match")
}

// The server is killed at a random moment, again and again, while results and the
// actions of a match come in. What it acknowledged must be there after each restart.
func TestServeSurvivesKills(t *testing.T) {
	d := newDesk(t)
	const results = 8
	var proofs []*aggregator.Proof
	played, err := game.Simulation{Game: arena.Game, Seed: 1, Actions: 2 * results}.Play(t.Context(), nil)
	d.check(err)
	match := played.Position.Match()
	counted := 0
	posted := 0

	var api *client.Client
	for round, window := 0, 5*time.Millisecond; ; round++ {
		server, url := d.serve()
		api, err = client.New(url)
		d.check(err)
		api.Token = proverToken
		if round == 0 {
			proofs = d.openCup(results)
			_, err := api.PostMatch(t.Context(), &game.Match{Agreement: played.Match.Agreement})
			d.check(err)
		}
		table, tableErr := api.Standings(t.Context(), "cup")
		job, jobErr := api.Job(t.Context(), match)
		d.check(errors.Join(tableErr, jobErr))
		if table.Counted < counted || table.Counted > counted+1 || job.Actions < posted {
			t.Fatalf("after %d results and %d actions were acknowledged, there are %d and %d", counted, posted, table.Counted, job.Actions)
		}
		if counted == len(proofs) && posted == len(played.Match.Actions) {
			break
		}
		before := counted + posted
		var senders sync.WaitGroup
		senders.Go(func() {
			for ; counted < len(proofs); counted++ {
				if _, err := api.Submit(t.Context(), "cup", proofs[counted]); err != nil {
					return
				}
			}
		})
		senders.Go(func() {
			for ; posted < len(played.Match.Actions); posted++ {
				if _, err := api.PostActions(t.Context(), match, played.Match.Actions[posted]); err != nil {
					return
				}
			}
		})
		time.Sleep(rand.N(window))
		d.check(server.Process.Kill())
		_ = server.Wait() // it was killed
		// The window finds the machine's pace, at which a kill lands among the writes.
		senders.Wait()
		if counted+posted == before {
			window *= 2
		}
		if window > 5*time.Minute {
			t.Fatalf("only %d results and %d actions were ever taken", counted, posted)
		}
	}

	for job := (client.Job{}); job.State != client.Done; time.Sleep(50 * time.Millisecond) {
		job, err = api.Job(t.Context(), match)
		if err != nil || job.State == client.Failed {
			t.Fatal(err, job.Failure)
		}
	}
	proof, err := api.JobProof(t.Context(), match)
	d.check(err)
	text, err := proof.Marshal()
	d.check(err)
	d.write("job.json", string(text))
	d.expect(0, "verify job.json", "valid game proof")
	d.expect(0, "competition audit cup", "proofs of 8 matches")
}
