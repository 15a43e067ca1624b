package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark/frontend"

	"github.com/turnfold/turnfold/ceremony"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

// version1 returns a desk in a copy of testdata/v1: a home and one file of each format,
// as version 1 wrote them. They must never be made again, since every later release
// has to open them. Their players' keys and their tokens serve nothing else.
func version1(t *testing.T) desk {
	dir := t.TempDir()
	d := desk{t, dir, filepath.Join(dir, "home")}
	d.check(os.CopyFS(dir, os.DirFS("testdata/v1")))
	return d
}

func TestVersion1StillOpens(t *testing.T) {
	t.Parallel()
	d := version1(t)
	d.expect(0, "play script.json -o played.json", "After 23 actions")
	d.expect(0, "replay arena.json", "red moves archer 1")
	d.expect(0, "replay wolf.json --keys keys.json", "hides among the sheep")
	d.expect(0, "verify game.json --keys keys.json", "the match is drawn")
	d.expect(0, "verify action.json --level action", "from action 4")
	d.expect(0, "verify tournament.json", "of wolf")
	d.expect(0, "match show compass.json --as red", "↓  ←  ↓")
	d.expect(0, "bench show bench.json", "prove-action", "gnark-prover")
	d.expect(0, "tournament standings audit/proofs --keys audit/keys.json --roster audit/roster.csv --counted audit/counted.json --format csv", "1,red,9c2ca18d")

	d.expect(0, "list", "2 matches")
	d.expect(0, "export d96a -o stored.json")
	d.expect(0, "verify stored.json", "the match is drawn")
	d.expect(0, "export d96a --match -o stored-match.json")
	d.expect(0, "replay stored-match.json", "red moves archer 1")
	d.expect(0, "prove arena.json --action 9", "(1 reused)")

	// Its set is imported and has only coarse folds, which is all that setup asks of it.
	d.expect(0, "setup --max-actions 100", "fold/19")
	d.expect(3, "setup --max-actions 209", `"fold/21"`)
}

// The backup is of a server with a row in each of its tables, and no proving keys.
func TestVersion1ServerStillRestores(t *testing.T) {
	t.Parallel()
	const (
		won        = "1263f5c8f6f1d5326af75c3a9141f2ba85093b98078a87fd300726d414180e04"
		voided     = "0059b62bc93ffa0b909e2f633f6f8d2bd923cc7ffd4d2d157e82a783394ef70e"
		unfinished = "06823a1d76e77d0d6c58774eaf305b9f670621eeb226d800128a91f7dd35a01d"
	)
	d := desk{t, version1(t).dir, "restored"}
	d.expect(0, "restore backup.zip")
	server := d.command(serveLine)
	server.Env = append(server.Env, "TURNFOLD_PROVER_TOKEN=") // so that it takes the stored one
	url := d.listen(server)
	d.expect(0, "competition show cup", "4 for each pair")
	d.expect(0, "competition audit cup --keys audit/keys.json", "proofs of 1 match", "Voided by an admin:\n  "+voided)
	if page := fetch(t, url+"/competitions/cup"); !strings.Contains(page, "/matches/"+won) {
		t.Errorf("the latest results lack the match:\n%s", page)
	}
	if page := fetch(t, url+"/competitions/cup/matches/"+won); !strings.Contains(page, "moves archer 1") {
		t.Errorf("the match's page lacks its actions:\n%s", page)
	}

	api, err := client.New(url)
	d.check(err)
	api.Token = strings.TrimSpace(string(d.read("restored/tokens/prover")))
	var match game.Digest
	d.check(match.UnmarshalText([]byte(unfinished)))
	if job, err := api.Job(t.Context(), match); err != nil || job.Actions != 1 || job.Finished {
		t.Errorf("the unfinished job is %+v (%v)", job, err)
	}
	d.check(match.UnmarshalText([]byte(won)))
	proof, err := api.JobProof(t.Context(), match)
	d.check(err)
	file, err := proof.Marshal()
	d.check(err)
	d.write("job.json", string(file))
	d.expect(0, "verify job.json", "valid game proof")
}

// square stands in for the real circuits, whose proving keys take megabytes.
type square struct {
	Root   frontend.Variable
	Square frontend.Variable `gnark:",public"`
}

func (c *square) Define(api frontend.API) error {
	api.AssertIsEqual(api.Mul(c.Root, c.Root), c.Square)
	return nil
}

var squares = []keys.Circuit{
	{Name: "squares/1/action", Curve: ecc.BLS12_377, New: func() frontend.Circuit { return new(square) }},
	{Name: "fold/1", Curve: ecc.BW6_761, New: func() frontend.Circuit { return new(square) }},
}

func TestVersion1CeremonyStillGivesItsKeys(t *testing.T) {
	t.Parallel()
	d := version1(t)
	ctx := t.Context()
	d.expect(0, "keys import squares.tar --keyset squares")
	d.expect(0, "keys list --keyset squares", "not checked here")
	set, err := keys.Open(d.home, "squares", keys.Options{})
	d.check(err)

	folder := ceremony.Folder{Dir: filepath.Join(d.dir, "ceremony"), Known: squares}
	transcript, err := folder.Read()
	d.check(err)
	d.check(folder.Verify(ctx, transcript))
	from, pairs := transcript.Keys()
	d.check(set.Confirm(ctx, from, pairs))

	for _, circuit := range squares {
		prover, err := set.Prover(ctx, circuit)
		d.check(err)
		// A prover returns only proofs that gnark's verifier accepts.
		_, err = prover.Prove(ctx, &square{Root: 3, Square: 9}, keys.ProveOptions{})
		d.check(err)
	}
}
