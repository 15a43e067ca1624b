package main_test

import (
	"os"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/ceremony"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// newVersion1User returns a user who works in a copy of testdata/v1. That has a home and one
// file of each format, as version 1 wrote them. They must never be made again, since every
// later release has to open them. Their players' keys and their tokens serve nothing else.
func newVersion1User(t *testing.T) user {
	u := user{TB: t, dir: t.TempDir()}
	u.check(os.CopyFS(u.dir, os.DirFS("testdata/v1")))
	return u.withHome(u.path("home"))
}

// These are the matches of the server in testdata/v1/backup.zip.
const (
	wonMatch        = "1263f5c8f6f1d5326af75c3a9141f2ba85093b98078a87fd300726d414180e04"
	voidedMatch     = "0059b62bc93ffa0b909e2f633f6f8d2bd923cc7ffd4d2d157e82a783394ef70e"
	unfinishedMatch = "06823a1d76e77d0d6c58774eaf305b9f670621eeb226d800128a91f7dd35a01d"
)

// auditStandings makes a table from the folder that "competition audit" wrote in version 1.
const auditStandings = "tournament standings audit/proofs --keys audit/keys.json"

func parseDigest(t *testing.T, text string) game.Digest {
	t.Helper()
	var digest game.Digest
	check(t, digest.UnmarshalText([]byte(text)))
	return digest
}

func TestVersion1StillOpens(t *testing.T) {
	t.Parallel()
	u := newVersion1User(t)

	// Each kind of file is read.
	u.succeeds("play script.json -o played.json", "After 23 actions")
	u.succeeds("replay arena.json", "red moves archer 1")
	u.succeeds("replay wolf.json --keys keys.json", "hides among the sheep")
	u.succeeds("verify game.json --keys keys.json", "the match is drawn")
	u.succeeds("verify action.json --level action", "from action 4")
	u.succeeds("verify tournament.json", "of wolf")
	u.succeeds("match show compass.json --as red", "↓  ←  ↓")
	u.succeeds("bench show bench.json", "prove-action", "gnark-prover")
	u.succeeds(auditStandings+" --roster audit/roster.csv --counted audit/counted.json --format csv", "1,red,9c2ca18d")

	// The store gives back its proofs, matches and leaves.
	u.succeeds("list", "2 matches")
	u.succeeds("export d96a -o stored.json")
	u.succeeds("verify stored.json", "the match is drawn")
	u.succeeds("export d96a --match -o stored-match.json")
	u.succeeds("replay stored-match.json", "red moves archer 1")
	u.succeeds("prove arena.json --action 9", "(1 reused)")

	// The key set is imported and has only coarse folds, so setup must ask it for no others.
	u.succeeds("setup --max-actions 100", "fold/19")
	u.exits(statusMachine, "setup --max-actions 209", `"fold/21"`)
}

// The backup is of a server with a row in each of its tables, and no proving keys.
func TestVersion1ServerStillRestores(t *testing.T) {
	t.Parallel()
	u := newVersion1User(t).withHome("restored")
	u.succeeds("restore backup.zip")
	serve := u.command(serveCommand)
	serve.Env = append(serve.Env, "TURNFOLD_PROVER_TOKEN=") // The server then takes the stored token.
	server := startServer(t, serve)

	// The competition has its terms, results and pages.
	u.succeeds("competition show cup", "4 for each pair")
	u.succeeds("competition audit cup --keys audit/keys.json",
		"proofs of 1 match", "Voided by an admin:\n  "+voidedMatch)
	cupURL := server.url + "/competitions/cup"
	if page := fetch(t, cupURL); !strings.Contains(page, "/matches/"+wonMatch) {
		t.Errorf("the latest results lack the match:\n%s", page)
	}
	if page := fetch(t, cupURL+"/matches/"+wonMatch); !strings.Contains(page, "moves archer 1") {
		t.Errorf("the match's page lacks its actions:\n%s", page)
	}

	// The proving service has its jobs.
	storedToken := strings.TrimSpace(u.read("restored/tokens/prover"))
	api := newClient(t, server.url, storedToken)
	job, err := api.Job(t.Context(), parseDigest(t, unfinishedMatch))
	check(t, err)
	if job.Actions != 1 || job.Finished {
		t.Errorf("the unfinished job is %+v", job)
	}
	u.saveJobProof(api, parseDigest(t, wonMatch), "job.json")
	u.succeeds("verify job.json", "valid game proof")
}

// square stands in for the real circuits, whose proving keys take megabytes.
type square struct {
	Root   frontend.Variable
	Square frontend.Variable `gnark:",public"`
}

func newSquare() frontend.Circuit { return new(square) }

func (c *square) Define(api frontend.API) error {
	api.AssertIsEqual(api.Mul(c.Root, c.Root), c.Square)
	return nil
}

// squares are the circuits of the ceremony in testdata/v1, whose keys are in squares.tar.
var squares = []keys.Circuit{
	{Name: "squares/1/action", Curve: ecc.BLS12_377, New: newSquare},
	{Name: "fold/1", Curve: ecc.BW6_761, New: newSquare},
}

func TestVersion1CeremonyStillGivesItsKeys(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	u := newVersion1User(t)
	u.succeeds("keys import squares.tar --keyset squares")
	u.succeeds("keys list --keyset squares", "not checked here")
	set, err := keys.Open(u.home, "squares", keys.Options{})
	check(t, err)

	// The transcript is valid, and gives the very keys that were imported.
	folder := ceremony.Folder{Dir: u.path("ceremony"), Known: squares}
	transcript, err := folder.Read()
	check(t, err)
	check(t, folder.Verify(ctx, transcript))
	origin, pairs := transcript.Keys()
	check(t, set.Confirm(ctx, origin, pairs))

	// The keys work, since a prover returns only proofs that gnark's verifier accepts.
	for _, circuit := range squares {
		prover, err := set.Prover(ctx, circuit)
		check(t, err)
		_, err = prover.Prove(ctx, &square{Root: 3, Square: 9}, keys.ProveOptions{})
		check(t, err)
	}
}
