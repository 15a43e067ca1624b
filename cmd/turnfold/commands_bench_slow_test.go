//go:build slow && linux

package main_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

var firstSeed = flag.Int("seed", 0, "the first seed of BenchmarkCommands")

// A benchmarkGame is what it takes to begin a match of one game.
type benchmarkGame struct {
	name, setupFlag, firstAction string
}

var (
	arenaBenchmark   = benchmarkGame{"arena", "--setup duel.json", "move piece=1 x=300 y=200"}
	compassBenchmark = benchmarkGame{"compass", "", "hide grid=NNEEE,NNEEE,NNESS,WWWSS,WWWSS"}
	wolfBenchmark    = benchmarkGame{"wolf", "", "hide sheep=5"}
)

// A commandsWorkload is the match and the tournament on which the commands are timed.
type commandsWorkload struct {
	game benchmarkGame
	size string
	// actions is the match's length to aim for, or 0 to let the bots play to the end.
	actions int
	// matches is the tournament's size, and also how many seeds are tried for a long enough match.
	matches int
	// linksTurns adds the timing of "link", for which every turn must be proved first.
	linksTurns bool
}

// maxLeaves is how many leaves the widest fold of the key set takes. That serves a long
// Arena match in packs, and the long matches of other games take several linked folds.
const maxLeaves = 49

// BenchmarkCommands times each command as a whole process, on a short and a long match
// of each game. Commands build on one another's files, so each runs once, in order.
func BenchmarkCommands(b *testing.B) {
	keysDir := b.TempDir()
	workloads := []commandsWorkload{
		{game: arenaBenchmark, size: "small", actions: 20, matches: 2, linksTurns: true},
		{game: arenaBenchmark, size: "large", actions: 2000, matches: 24},
		{game: compassBenchmark, size: "small", actions: 10, matches: 2},
		{game: compassBenchmark, size: "large", actions: 500, matches: 8},
		{game: wolfBenchmark, size: "small", matches: 2},
		{game: wolfBenchmark, size: "large", matches: 24},
	}
	for _, workload := range workloads {
		b.Run(workload.game.name+"/"+workload.size, func(b *testing.B) {
			timer := newCommandTimer(b, workload, keysDir)
			timer.run(fmt.Sprintf("setup --max-actions %d --game %s", maxLeaves, workload.game.name))
			timer.timeMatch()
			timer.timeTournament()
			timer.timePlaying()
			timer.timeHome()
			b.ReportMetric(0, "ns/op") // Zero hides this metric, which would add all the commands together.
		})
	}
}

// A commandTimer runs the commands of one workload, in a folder that has the examples and a home.
type commandTimer struct {
	commandsWorkload
	b    *testing.B
	user user
}

func newCommandTimer(b *testing.B, workload commandsWorkload, keysDir string) commandTimer {
	u := newUserWithoutKeys(b).withHome("home")
	u.copyExamples(".")
	u.check(os.Mkdir(u.path(u.home), 0o700))
	u.check(os.Symlink(keysDir, u.path(filepath.Join(u.home, "keys"))))
	return commandTimer{commandsWorkload: workload, b: b, user: u}
}

func (c commandTimer) command(line string) *exec.Cmd {
	return c.user.command("--keyset narrow " + line)
}

// run runs a command without timing it, and returns its standard output.
func (c commandTimer) run(line string) string {
	return stdoutOf(c.b, c.command(line))
}

// time is like run, and prints the command's time and peak memory in the format of benchmarks.
// Linux never reports less memory for a child than this process itself has.
func (c commandTimer) time(name, line string) string {
	const kilobytesPerMB = 1000
	cmd := c.command(line)
	started := time.Now()
	stdout := stdoutOf(c.b, cmd)
	elapsed := time.Since(started)
	usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	fmt.Printf("%s/%s 1 %.3f sec/op %d peak-MB\n", c.b.Name(), name, elapsed.Seconds(), usage.Maxrss/kilobytesPerMB)
	return stdout
}

// inHome returns a timer whose commands use another home.
func (c commandTimer) inHome(home string) commandTimer {
	c.user = c.user.withHome(home)
	return c
}

// matchLength is the part of the output of "simulate --json" that the benchmark needs.
type matchLength struct {
	Actions int `json:"actions"`
	Turns   int `json:"turns"`
}

// findLongestMatch returns the command that simulates the longest match among some seeds.
// Only Arena's bots play exactly as many actions as they are asked for.
func (c commandTimer) findLongestMatch() (simulate string, longest matchLength) {
	for i := range c.matches {
		line := fmt.Sprintf("simulate --game %s --seed %d --json -o match.json", c.game.name, *firstSeed+i)
		if c.actions > 0 {
			line += fmt.Sprintf(" --actions %d", c.actions)
		}
		length := decodeJSON[matchLength](c.b, c.run(line))
		if length.Actions > longest.Actions {
			simulate = line
			longest = length
		}
		if c.actions > 0 && longest.Actions >= c.actions {
			break
		}
	}
	return simulate, longest
}

func (c commandTimer) timeMatch() {
	simulate, length := c.findLongestMatch()
	c.b.ReportMetric(float64(length.Actions), "actions")
	c.time("simulate", simulate)
	c.time("replay", "replay match.json")
	c.time("match-show", "match show match.json")

	type storedProof struct {
		ID string `json:"id"`
	}
	prove := "prove match.json --json -o proof.json"
	if c.game == arenaBenchmark && c.actions > maxLeaves {
		prove += " --pack"
	}
	c.time("prove-dry-run", prove+" --dry-run")
	stored := decodeJSON[storedProof](c.b, c.time("prove", prove))
	c.time("prove-again", prove)
	c.time("prove-action", "prove match.json --action 3 -o action.json")
	c.time("prove-turn", "prove match.json --turn 1 -o turn.json")
	if c.linksTurns {
		c.timeLink(length.Turns)
	}

	c.time("verify", "verify proof.json")
	c.time("show", "show "+stored.ID)
	c.time("export", "export "+stored.ID+" -o exported.json")
}

func (c commandTimer) timeLink(turns int) {
	link := "link -o linked.json"
	for turn := 1; turn <= turns; turn++ {
		file := fmt.Sprintf("%d.json", turn)
		c.run(fmt.Sprintf("prove match.json --turn %d -o %s", turn, file))
		link += " " + file
	}
	c.time("link", link)
}

func (c commandTimer) timeTournament() {
	check(c.b, os.Mkdir(c.user.path("matches"), 0o700))
	for i := range c.matches {
		c.run(fmt.Sprintf("simulate --game %s --seed %d -o matches/%d.json", c.game.name, *firstSeed+1+i, i))
	}
	c.time("tournament-prove", "tournament prove matches -o tournament.json")
	c.time("tournament-verify", "verify tournament.json")
	c.time("tournament-standings", "tournament standings tournament.json")
}

func (c commandTimer) timePlaying() {
	c.time("match-new", fmt.Sprintf("match new --as red --game %s %s -o new.json", c.game.name, c.game.setupFlag))
	c.time("match-join", "match join new.json --as blue")
	c.time("match-act", "match act new.json --as red "+c.game.firstAction)
}

func (c commandTimer) timeHome() {
	c.time("version", "version")
	c.time("list", "list")
	c.time("prune", "prune")
	c.time("prune-again", "prune")
	c.time("keys-list", "keys list")
	c.time("keys-export", "keys export --proving -o keys.tar")
	c.inHome("other").time("keys-import", "keys import keys.tar")
	c.time("play", "play skirmish.json -o played.json")
	c.time("player-new", "player new green")
	c.time("player-list", "player list")
	c.time("backup", "backup -o home.zip")
	c.inHome("restored").time("restore", "restore home.zip")
}
