package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestFromSimulateToVerify(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the command, and makes keys and proofs")
	}
	dir := t.TempDir()
	binary := filepath.Join(dir, "battleships")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", binary, ".")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	run := func(home, args string) []byte {
		t.Helper()
		var log strings.Builder
		command := exec.CommandContext(t.Context(), binary, strings.Fields("--home "+home+" "+args)...)
		command.Dir = dir
		command.Stderr = &log
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%s: %v\n%s%s", args, err, output, &log)
		}
		return output
	}

	// Twelve actions fit a small fold, and the last is seat 1's resignation.
	run("players", "simulate --seed 1 --actions 12 -o match.json")
	run("players", "prove match.json -o proof.json")
	run("players", "keys export -o keys.json")
	output := run("stranger", "verify proof.json --keys keys.json --json")

	type summary struct {
		Game            string
		Actions, Winner int
		Finished        bool
	}
	var verdict struct {
		Valid   bool
		Matches [1]summary
	}
	want := summary{Game: "battleships", Actions: 12, Winner: 0, Finished: true}
	if err := json.Unmarshal(output, &verdict); err != nil || !verdict.Valid || verdict.Matches[0] != want {
		t.Errorf("got %s (%v), want %+v", output, err, want)
	}
	match, err := os.ReadFile(filepath.Join(dir, "match.json"))
	if err != nil || strings.Contains(string(match), `"ships"`) {
		t.Errorf("the match file is unreadable or names the ships: %v", err)
	}
}
