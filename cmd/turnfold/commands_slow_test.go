//go:build slow && linux

package main_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

var seed = flag.Int("seed", 0, "the first seed of BenchmarkCommands")

// BenchmarkCommands times each command as a whole process, on a short and a long match
// of each game. Commands build on one another's files, so each runs once, in order.
func BenchmarkCommands(b *testing.B) {
	keys := b.TempDir()
	for _, c := range []struct {
		name, game       string
		actions, matches int
		setup, firstAct  string
	}{
		{"arena/small", "arena", 20, 2, "--setup duel.json", "move piece=1 x=300 y=200"},
		{"arena/large", "arena", 2000, 24, "--setup duel.json", "move piece=1 x=300 y=200"},
		{"compass/small", "compass", 10, 2, "", "hide grid=NNEEE,NNEEE,NNESS,WWWSS,WWWSS"},
		{"compass/large", "compass", 500, 8, "", "hide grid=NNEEE,NNEEE,NNESS,WWWSS,WWWSS"},
		{"wolf/small", "wolf", 0, 2, "", "hide sheep=5"},
		{"wolf/large", "wolf", 0, 24, "", "hide sheep=5"},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := sitting{b, b.TempDir()}
			home := filepath.Join(s.dir, "home")
			if err := errors.Join(os.CopyFS(s.dir, os.DirFS("../../examples")), os.Mkdir(home, 0o700), os.Symlink(keys, filepath.Join(home, "keys"))); err != nil {
				b.Fatal(err)
			}
			// Keys for 49 leaves serve a long Arena match in packs; the rest link folds.
			s.run("setup --max-actions 49 --game " + c.game)
			s.timeMatch(c.game, c.actions, c.matches)
			s.timeTournament(c.game, c.matches)
			s.time("match-new", fmt.Sprintf("match new --as red --game %s %s -o new.json", c.game, c.setup))
			s.time("match-join", "match join new.json --as blue")
			s.time("match-act", "match act new.json --as red "+c.firstAct)
			s.timeHome()
			b.ReportMetric(0, "ns/op")
		})
	}
}

// A sitting runs commands in a folder that holds their home.
type sitting struct {
	b   *testing.B
	dir string
}

func (s sitting) run(line string) (stdout []byte, state *os.ProcessState) {
	args := slices.Concat([]string{"--keyset", "narrow"}, strings.Fields(line))
	cmd := exec.CommandContext(s.b.Context(), binary, args...)
	cmd.Env = append(os.Environ(), "TURNFOLD_HOME=home")
	var stderr strings.Builder
	cmd.Dir = s.dir
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		s.b.Fatalf("%s: %v: %s", line, err, &stderr)
	}
	return stdout, cmd.ProcessState
}

// time prints a command's time and peak memory, in the format of benchmarks. Linux
// counts this process's own memory as the least that a child can have.
func (s sitting) time(name, line string) []byte {
	started := time.Now()
	stdout, state := s.run(line)
	fmt.Printf("%s/%s 1 %.3f sec/op %d peak-MB\n", s.b.Name(), name, time.Since(started).Seconds(), state.SysUsage().(*syscall.Rusage).Maxrss/1000)
	return stdout
}

// timeMatch takes the longest match of some seeds, since only Arena's bots are exact.
func (s sitting) timeMatch(game string, actions, seeds int) {
	var simulate string
	var played, longest struct {
		Actions int `json:"actions"`
		Turns   int `json:"turns"`
	}
	for i := 0; i < seeds && (longest.Actions < actions || actions == 0); i++ {
		line := fmt.Sprintf("simulate --game %s --seed %d --json -o match.json", game, *seed+i)
		if actions > 0 {
			line += " --actions " + strconv.Itoa(actions)
		}
		stdout, _ := s.run(line)
		if err := json.Unmarshal(stdout, &played); err != nil {
			s.b.Fatal(err)
		}
		if played.Actions > longest.Actions {
			simulate = line
			longest = played
		}
	}
	s.b.ReportMetric(float64(longest.Actions), "actions")
	s.time("simulate", simulate)
	s.time("replay", "replay match.json")
	s.time("match-show", "match show match.json")
	prove := "prove match.json --json -o proof.json"
	if game == "arena" && actions > 49 {
		prove += " --pack"
	}
	s.time("prove-dry-run", prove+" --dry-run")
	var proved struct {
		ID string `json:"id"`
	}
	if err := json.Unmarshal(s.time("prove", prove), &proved); err != nil {
		s.b.Fatal(err)
	}
	s.time("prove-again", prove)
	s.time("prove-action", "prove match.json --action 3 -o action.json")
	s.time("prove-turn", "prove match.json --turn 1 -o turn.json")
	if actions == 20 {
		link := "link -o linked.json"
		for turn := 1; turn <= longest.Turns; turn++ {
			s.run(fmt.Sprintf("prove match.json --turn %d -o %[1]d.json", turn))
			link += fmt.Sprintf(" %d.json", turn)
		}
		s.time("link", link)
	}
	s.time("verify", "verify proof.json")
	s.time("show", "show "+proved.ID)
	s.time("export", "export "+proved.ID+" -o exported.json")
}

func (s sitting) timeTournament(game string, matches int) {
	if err := os.Mkdir(filepath.Join(s.dir, "matches"), 0o700); err != nil {
		s.b.Fatal(err)
	}
	for i := range matches {
		s.run(fmt.Sprintf("simulate --game %s --seed %d -o matches/%d.json", game, *seed+1+i, i))
	}
	s.time("tournament-prove", "tournament prove matches -o tournament.json")
	s.time("tournament-verify", "verify tournament.json")
	s.time("tournament-standings", "tournament standings tournament.json")
}

func (s sitting) timeHome() {
	for _, c := range [][2]string{
		{"version", "version"},
		{"list", "list"},
		{"prune", "prune"},
		{"prune-again", "prune"},
		{"keys-list", "keys list"},
		{"keys-export", "keys export --proving -o keys.tar"},
		{"keys-import", "keys import keys.tar --home other"},
		{"play", "play skirmish.json -o played.json"},
		{"player-new", "player new green"},
		{"player-list", "player list"},
		{"backup", "backup -o home.zip"},
		{"restore", "restore home.zip --home restored"},
	} {
		s.time(c[0], c[1])
	}
}
