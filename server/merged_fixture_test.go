package server

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

// A proofFolder holds sample proofs, match files and the verifying keys that go with them.
//
//	keys               every key of the others
//	final              the final's match file
//	stolen             the file of the same match, in which red is timed out at once
//	flat, stolen-flat  their flat proofs
//	turn               the final's first turn, merged from its phases
//	span               the final's last two actions
//	game               the final, merged from that turn and the last action
//	tournament         that game merged with green's win over blue, and with a match of nim
type proofFolder string

// checkedIn has real merged proofs, so that the default tests need no lift. If a circuit or a format changes,
// write it again with
//
//	go test -tags slow ./server -run TestMergedProofsForReal -rewrite-samples
const checkedIn proofFolder = "testdata/merged"

var gamesWithNim = append(slices.Clone(games), nim.Game)

func (s proofFolder) path(name string) string { return filepath.Join(string(s), name+".json") }

func (s proofFolder) file(name string) []byte { return must(os.ReadFile(s.path(name))) }

func (s proofFolder) proof(name string) *aggregator.Proof {
	return must(aggregator.ReadProof(bytes.NewReader(s.file(name))))
}

func (s proofFolder) match(name string) *game.Match {
	return must(game.ReadMatch(bytes.NewReader(s.file(name))))
}

func (s proofFolder) verifier() aggregator.Verifier {
	return aggregator.Verifier{Games: gamesWithNim, Keys: must(keys.ReadVerifier(bytes.NewReader(s.file("keys"))))}
}

// A keyEdit changes an entry of a file of keys, and reports whether to keep it.
type keyEdit func(circuit string, entry map[string]any) (keep bool)

func everyKey(string, map[string]any) bool { return true }

// importKeys gives a set the samples' verifying keys.
func (s proofFolder) importKeys(t *testing.T, set *keys.Set, edit keyEdit) {
	var file map[string]any
	check(json.Unmarshal(s.file("keys"), &file))
	file["keys"] = slices.DeleteFunc(file["keys"].([]any), func(key any) bool {
		entry := key.(map[string]any)
		return !edit(entry["circuit"].(string), entry)
	})
	must(set.Import(t.Context(), strings.NewReader(jsonOf(file)), nil))
}

// serve starts a server in a home, and gives its key set the samples' keys.
func (s proofFolder) serve(t *testing.T, home string, edit keyEdit) *site {
	set := must(keys.Open(home, "league", keys.Options{}))
	s.importKeys(t, set, edit)
	inHome := func(c *Config) {
		c.Home = home
		c.Games = gamesWithNim
		c.Keys = set
	}
	return start(t, nil, filepath.Join(home, "store"), inHome)
}

// serveMergedCup starts a server with a cup that accepts merged proofs.
func (s proofFolder) serveMergedCup(t *testing.T, home string) *site {
	site := s.serve(t, home, everyKey)
	terms := cupTerms()
	terms.MergedProofs = true
	must(site.admin.Create(t.Context(), terms))
	return site
}
