package cli

import (
	"crypto/sha256"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/keys"
)

// serveKeys returns the URL of a server with the real verifying keys of some circuits. Each proving key is
// only its circuit's name, which is enough for a download.
func serveKeys(t *testing.T, circuits ...string) string {
	text, err := os.ReadFile("../server/testdata/merged/keys.json")
	if err != nil {
		t.Fatal(err)
	}
	var file map[string]any
	if err := json.Unmarshal(text, &file); err != nil {
		t.Fatal(err)
	}
	routes := http.NewServeMux()
	var offered []map[string]any
	for _, key := range file["keys"].([]any) {
		entry := key.(map[string]any)
		circuit := entry["circuit"].(string)
		if !slices.Contains(circuits, circuit) {
			continue
		}
		digest := keys.Digest(sha256.Sum256([]byte(circuit)))
		entry["proving_key_digest"] = digest
		entry["proving_key_bytes"] = len(circuit)
		offered = append(offered, entry)
		routes.HandleFunc("/v1/keys/"+digest.String(), func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, circuit)
		})
	}
	file["keys"] = offered
	routes.HandleFunc("/v1/keys", func(w http.ResponseWriter, _ *http.Request) {
		_ = json.MarshalWrite(w, file)
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

func provableIn(t *testing.T, home string) []string {
	set, err := keys.Open(home, keys.Local, keys.Options{})
	if err != nil {
		t.Fatal(err)
	}
	listing, err := set.List()
	if err != nil {
		t.Fatal(err)
	}
	var circuits []string
	for _, key := range listing.Keys {
		if key.HasProvingKey {
			circuits = append(circuits, key.Circuit)
		}
	}
	return circuits
}

func TestKeysForMergingAreFetchedOnlyWhenAskedFor(t *testing.T) {
	flat := []string{"fold/17"}
	all := []string{"fold/17", "lift/1", "join/1"}
	for name, c := range map[string]struct {
		offered, flags, want []string
		status               int
	}{
		"by default":       {offered: all, want: flat},
		"when asked":       {offered: all, flags: []string{"--merge"}, want: all},
		"when it has none": {offered: flat, flags: []string{"--merge"}, status: statusMachine},
		"when at odds":     {offered: all, flags: []string{"--merge", "--verifying-only"}, status: statusUsage},
	} {
		home := t.TempDir()
		args := append([]string{"keys", "import", serveKeys(t, c.offered...), "--home", home}, c.flags...)
		status := programFor(nim.Game, io.Discard).run(t.Context(), args)
		if got := provableIn(t, home); status != c.status || !slices.Equal(got, c.want) {
			t.Errorf("%s: the status is %d, and it fetched %v", name, status, got)
		}
	}
}
