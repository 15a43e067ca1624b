package cli

import (
	"path/filepath"

	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/server/backup"
)

// fetchProvingKeys downloads those that a set lacks, and says so.
func (c call) fetchProvingKeys(api *client.Client, set *keys.Set, circuits []string) error {
	return api.FetchProvingKeys(c.Context.Context, client.KeyFetch{
		Set:      set,
		Circuits: circuits,
		Dir:      filepath.Join(c.home(), backup.Scratch, "downloads"),
		OnStart:  c.announceDownload,
	})
}

func (c call) announceDownload(key keys.Entry, have int64) {
	size := humanize.Bytes(uint64(key.ProvingKeySize))
	if have > 0 {
		c.notice("Resuming the proving key of %s, at %s of %s.", key.Circuit, humanize.Bytes(uint64(have)), size)
	} else {
		c.notice("Fetching the proving key of %s, %s.", key.Circuit, size)
	}
}

// importURL takes a server's address, that of its keys, or that of an exported file.
func (c call) importURL(address string, set *keys.Set, expect *keys.Digest) (*keys.Imported, error) {
	ctx := c.Context.Context
	serverURL, isServer := client.ServerOfKeys(address)
	if !isServer {
		return client.ImportKeyFile(ctx, address, set, expect)
	}
	api, err := client.New(serverURL)
	if err != nil {
		return nil, usage("%v", err)
	}
	imported, err := api.ImportVerifyingKeys(ctx, set, expect)
	if err != nil || c.Bool("verifying-only") {
		return imported, err
	}
	var circuits []string
	for _, key := range imported.Keys {
		circuits = append(circuits, key.Circuit)
	}
	if err := c.fetchProvingKeys(api, set, circuits); err != nil {
		return nil, err
	}
	imported.Contents = keys.AllKeys
	return imported, nil
}
