package cli

import (
	"path/filepath"

	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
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
	if c.Bool("merge") && c.Bool("verifying-only") {
		return nil, usage("--merge fetches proving keys, so it does not go with --verifying-only")
	}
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
	circuits, err := c.circuitsToImport(set, imported.Keys)
	if err != nil {
		return nil, err
	}
	if err := c.fetchProvingKeys(api, set, circuits); err != nil {
		return nil, err
	}
	imported.Contents = keys.AllKeys
	return imported, nil
}

// circuitsToImport names those of a server's circuits whose proving keys to fetch. The lift's is
// larger than most sets, so it and the join's are left out unless --merge asks for them.
func (c call) circuitsToImport(set *keys.Set, offered []keys.Entry) ([]string, error) {
	var flat, merging []string
	var absentBytes int64
	for _, key := range offered {
		if key.IsForSeasons() {
			continue // Only the server and its workers prove with these.
		}
		if !competition.IsMergeCircuit(key.Circuit) {
			flat = append(flat, key.Circuit)
			continue
		}
		merging = append(merging, key.Circuit)
		isPresent, err := set.CanProve(key.Circuit)
		if err != nil {
			return nil, err
		}
		if !isPresent {
			absentBytes += key.ProvingKeySize
		}
	}
	if !c.Bool("merge") {
		if absentBytes > 0 {
			c.notice("Leaving out the proving keys for merging, %s. Add --merge to fetch them.",
				humanize.Bytes(uint64(absentBytes)))
		}
		return flat, nil
	}
	if len(merging) < len(aggregator.MergeCircuits()) {
		const message = "the server has no keys for merging; " +
			`have its operator run "competition update ID --merged-proofs", or leave out --merge`
		return nil, &failure{Code: httpapi.CodeMissingKeys, Message: message, status: statusMachine}
	}
	return append(flat, merging...), nil
}
