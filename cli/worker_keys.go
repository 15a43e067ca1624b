package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/cluster"
	"github.com/turnfold/turnfold/keys"
)

// fetchedSet is where a server's keys go by default. In the local set they would be
// trusted by every later "verify", and would stop it from making its own.
const fetchedSet = "worker"

// setWorkerKeys checks that a worker has keys, or with --keys-from gives it the means to fetch them.
func (c call) setWorkerKeys(w *cluster.Worker) error {
	if !c.IsSet("keys-from") {
		return c.checkHasKeys(w.Keys)
	}
	api, err := client.New(c.String("keys-from"))
	if err != nil {
		return usage("--keys-from: %v", err)
	}
	if !c.IsSet("keyset") {
		w.Keys, err = c.openKeys(fetchedSet, keys.Options{})
		if err != nil {
			return err
		}
	}
	w.Fetch = func(circuit string, proving bool) error {
		return c.fetchIfMissing(api, w.Keys, circuit, proving)
	}
	_, err = api.ImportVerifyingKeys(c.Context.Context, w.Keys, nil)
	if err == nil || errors.Is(err, keys.ErrMismatch) {
		return err
	}
	c.interject(fmt.Sprintf("The server gave no keys yet, and will be asked again for each task: %v.", err))
	return nil
}

// fetchIfMissing is a worker's Fetch. A download goes on even if the task that asked for it
// ends, since the next task will need it too.
func (c call) fetchIfMissing(api *client.Client, set *keys.Set, circuit string, proving bool) error {
	_, err := set.Verifier().Key(circuit)
	if errors.Is(err, keys.ErrMissing) {
		// The server may have made the key since it was last asked.
		_, err = api.ImportVerifyingKeys(c.Context.Context, set, nil)
	}
	if err != nil || !proving {
		return err
	}
	isPresent, err := set.CanProve(circuit)
	if err != nil || isPresent {
		return err
	}
	return c.fetchProvingKeys(api, set, []string{circuit})
}

// checkHasKeys fails if a worker's set has no proving key, and no other command would make any.
func (c call) checkHasKeys(set *keys.Set) error {
	listing, err := set.List()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(listing.Keys, func(k keys.ListedKey) bool { return k.HasProvingKey }) {
		return nil
	}
	if set.Name() != keys.Local || listing.Imported {
		return fmt.Errorf("%w: key set %q has no proving keys", keys.ErrMissing, set.Name())
	}
	c.notice("This home has no keys yet, and a worker makes none. " +
		"Unless the command that sends it work shares this home, import them or use --keys-from.")
	return nil
}
