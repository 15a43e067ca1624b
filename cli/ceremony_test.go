package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/ceremony"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/rules"
)

// A ceremonyUser runs commands in a folder of their own.
type ceremonyUser struct {
	*testing.T
	games game.Games
	// known are the circuits that a transcript may name.
	known []keys.Circuit
}

func newCeremonyUser(t *testing.T, games ...*rules.Game) ceremonyUser {
	t.Chdir(t.TempDir())
	return ceremonyUser{T: t, games: games, known: ceremony.KnownCircuits(games)}
}

func (u ceremonyUser) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

// expect runs a command, and returns the last group of the pattern, which the output must match.
func (u ceremonyUser) expect(status int, line, pattern string) string {
	u.Helper()
	stderr, err := os.Create(filepath.Join(u.TempDir(), "stderr"))
	u.check(err)
	defer func() { _ = stderr.Close() }()
	var stdout bytes.Buffer
	p := &program{games: u.games, stdout: &stdout, stderr: stderr}
	app := p.app()
	i := slices.IndexFunc(app.Commands, func(c *urfave.Command) bool { return c.Name == "ceremony" })
	app.Commands[i] = ceremonies{program: p, known: u.known}.commands()

	got := p.execute(u.Context(), app, strings.Fields(line))
	groups := regexp.MustCompile(pattern).FindStringSubmatch(stdout.String())
	if got != status || groups == nil {
		complaints, _ := os.ReadFile(stderr.Name())
		u.Fatalf("%s gave status %d and\n%s%s", line, got, &stdout, complaints)
	}
	return groups[len(groups)-1]
}

// complete takes a ceremony from its init to keys in the organiser's set "cup". It returns the
// transcript's digest, and the receipt of its contribution to phase 2.
func (u ceremonyUser) complete(dir string) (transcript, receipt string) {
	u.Helper()
	u.expect(0, "ceremony contribute "+dir, "")
	u.expect(0, "--home organiser ceremony finish "+dir+" --beacon 4815", "Phase 2 is open")
	receipt = u.expect(0, "ceremony contribute "+dir+" --json", `"receipt": "(\w+)"`)
	const hasKeys = `(\w{64})\nKey set "cup" has the keys.*\n$`
	transcript = u.expect(0, "--home organiser ceremony finish "+dir+" --beacon 162342 --keyset cup", hasKeys)
	return transcript, receipt
}

// squareRoot stands in for circuits whose ceremonies take minutes or hours.
type squareRoot struct {
	Root   frontend.Variable
	Square frontend.Variable `gnark:",public"`
}

func (c *squareRoot) Define(api frontend.API) error {
	api.AssertIsEqual(api.Mul(c.Root, c.Root), c.Square)
	return nil
}

// standInsFor keeps the circuits' names and roles. All are on the curve whose ceremonies are quicker.
func standInsFor(circuits ...keys.Circuit) []keys.Circuit {
	for i := range circuits {
		circuits[i].Curve = ecc.BLS12_377
		circuits[i].New = func() frontend.Circuit { return new(squareRoot) }
	}
	return circuits
}

func TestSecondCeremonyAddsTheLiftAndTheJoin(t *testing.T) {
	u := newCeremonyUser(t, nim.Game)
	flat := standInsFor(keys.ActionCircuit(nim.Game))
	merging := standInsFor(aggregator.MergeCircuits()...)
	u.known = slices.Concat(flat, merging)
	for dir, circuits := range map[string][]keys.Circuit{"first": flat, "second": merging} {
		_, err := ceremony.Folder{Dir: dir}.Init(circuits, "")
		u.check(err)
	}

	first, firstReceipt := u.complete("first")
	u.expect(0, "--home organiser --keyset cup keys export -o before.json", "")
	u.expect(1, "--home organiser --keyset cup ceremony verify first second --json", `"code": "unfinished"`)
	second, secondReceipt := u.complete("second")
	u.expect(0, "--home organiser keys list",
		`action .* from ceremony `+first[:32]+`.*\n.*lift/1 .* from ceremony `+second[:32]+`.*, checked here`)
	u.expect(0, "--home organiser --keyset cup ceremony verify first",
		"is from this ceremony, or from ceremony "+second[:32])
	digest := u.expect(0, "--home organiser --keyset cup keys export -o after.json", `(\w{64})\n$`)
	u.expect(0, "--home elsewhere ceremony finish second", "It has only the lift and the join")

	// An importer checks both transcripts together.
	const spectator = "--home spectator --keyset cup "
	u.expect(0, spectator+"keys import before.json", "")
	u.expect(1, spectator+"keys import after.json --json", "--expect")
	u.expect(0, spectator+"keys import after.json --expect "+digest, `\(2 new\)`)
	u.expect(1, spectator+"ceremony verify first --json", `lift/1 that are said to be from ceremony `+second[:12])
	u.expect(1, spectator+"ceremony verify second --json", `"code": "key_mismatch"`)
	u.expect(2, spectator+"ceremony verify first first --json", "the same ceremony")
	u.expect(2, spectator+"ceremony verify first nowhere --json", `"message": "nowhere: `)
	u.expect(0, spectator+"ceremony verify first second --receipt "+secondReceipt+" --receipt "+firstReceipt,
		`in phase 2 of second\.\n.*in phase 2 of first\.\nEvery key of key set "cup" is from these ceremonies`)
	u.expect(0, spectator+"ceremony verify first second --json", `"second": \{\s*"transcript": "`+second)
}

func TestMergeOnlyTakesNoGamesFlags(t *testing.T) {
	u := newCeremonyUser(t, nim.Game)
	for _, flag := range []string{"--game nim", "--max-actions 50", "--pack"} {
		u.expect(2, "ceremony init cup --merge-only --json "+flag, "takes no "+strings.Fields(flag)[0])
	}
}

func TestInitSaysWhatTheLiftWillCost(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the lift")
	}
	u := newCeremonyUser(t, nim.Game)
	u.expect(0, "ceremony init cup --merge-only",
		`(?s)Ceremony for lift/1 and join/1.*Finishing phase 1 +\d\d min.*Memory +\d\.\d GB.*The folder +4\.5 GB`)
}
