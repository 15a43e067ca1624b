//go:build slow

package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/ceremony"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules/wolf"
)

// The ceremony is for an action circuit alone, since a fold would take ten minutes.
func TestCeremonyFromContributionToProof(t *testing.T) {
	t.Chdir(t.TempDir())
	folder := ceremony.Folder{Dir: "cup"}
	if _, err := folder.Init([]keys.Circuit{keys.ActionCircuit(wolf.Game)}, ""); err != nil {
		t.Fatal(err)
	}
	stderr, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stderr.Close() }()
	// expect returns the last group of the pattern, which the output must match.
	expect := func(status int, line, pattern string) string {
		t.Helper()
		var stdout bytes.Buffer
		p := &program{games: game.Games{wolf.Game}, stdout: &stdout, stderr: stderr}
		got := p.run(t.Context(), strings.Fields(line))
		groups := regexp.MustCompile(pattern).FindStringSubmatch(stdout.String())
		if got != status || groups == nil {
			t.Fatalf("%s gave status %d and\n%s", line, got, &stdout)
		}
		return groups[len(groups)-1]
	}

	first := expect(0, "ceremony contribute cup --as red --json", `"receipt": "(\w+)"`)
	expect(0, "--home organiser ceremony finish cup --beacon 4815", "Phase 2 is open, with 0 contributions")
	second := expect(0, "ceremony contribute cup --as blue", `receipt.*\n(\w{64})\n$`)
	const hasKeys = `(\w{64})\nKey set "ceremony" has the keys`
	transcript := expect(0, "--home organiser ceremony finish cup --beacon 162342", hasKeys)

	expect(0, "--home organiser --keyset ceremony simulate --seed 1 -o match.json", "")
	expect(0, "--home organiser --keyset ceremony prove match.json --action 1 -o proof.json", "")
	expect(0, "--home organiser --keyset ceremony keys export -o keys.json", "")
	expect(0, "--home spectator --keyset cup keys import keys.json", "")
	expect(0, "--home spectator keys list --json", `"transcript": "`+transcript)
	expect(0, "--home spectator --keyset cup ceremony verify cup --receipt "+first+" --receipt "+second,
		`in phase 1\.\n.*in phase 2\.\nEvery key of key set "cup" is from this ceremony`)
	expect(0, "--home spectator --keyset cup verify proof.json --level action", "valid action proof")

	expect(0, "--home loner simulate --seed 1 -o other.json", "") // This makes keys, for the secret actions.
	expect(1, "--home loner --keyset local ceremony verify cup --json", `"code": "key_mismatch"`)
}
