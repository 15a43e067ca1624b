package cli

import (
	"bytes"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/server/backup"
)

func (c call) importVerifyingKeys(api *client.Client, set *keys.Set, expect *keys.Digest) (*keys.Imported, error) {
	file, err := api.VerifyingKeys(c.Context.Context)
	if err != nil {
		return nil, err
	}
	return set.Import(c.Context.Context, bytes.NewReader(file), expect)
}

func (c call) fetchProvingKeys(api *client.Client, set *keys.Set, circuits []string) error {
	return api.FetchProvingKeys(c.Context.Context, client.KeyFetch{
		Set: set, Circuits: circuits, Dir: filepath.Join(c.home(), backup.Scratch, "downloads"),
		OnStart: func(key keys.Entry, have int64) {
			if size := humanize.Bytes(uint64(key.ProvingKeySize)); have > 0 {
				c.notice("Resuming the proving key of %s, at %s of %s.", key.Circuit, humanize.Bytes(uint64(have)), size)
			} else {
				c.notice("Fetching the proving key of %s, %s.", key.Circuit, size)
			}
		},
	})
}

// importURL takes a server's address, that of its keys, or that of an exported file.
func (c call) importURL(address string, set *keys.Set, expect *keys.Digest) (*keys.Imported, error) {
	base, isKeys := strings.CutSuffix(strings.TrimRight(address, "/"), "/v1/keys")
	if u, err := url.Parse(base); err == nil && u.Path != "" && !isKeys {
		return c.importDownload(address, set, expect)
	}
	api, err := client.New(base)
	if err != nil {
		return nil, usage("%v", err)
	}
	imported, err := c.importVerifyingKeys(api, set, expect)
	if err != nil || c.Bool("verifying-only") {
		return imported, err
	}
	var circuits []string
	for _, key := range imported.Keys {
		circuits = append(circuits, key.Circuit)
	}
	imported.Contents = keys.AllKeys
	return imported, c.fetchProvingKeys(api, set, circuits)
}

func (c call) importDownload(address string, set *keys.Set, expect *keys.Digest) (*keys.Imported, error) {
	response, err := http.Get(address)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, client.Refusal(response.StatusCode, "http", "the answer is %s; for a server under a path, end its URL with /v1/keys", response.Status)
	}
	return set.Import(c.Context.Context, response.Body, expect)
}
