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

// equip gives a worker its keys, or the means to fetch them.
func (c call) equip(w *cluster.Worker) error {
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
	// A download outlives the task that asked for it, since the next will need it too.
	w.Fetch = func(circuit string, proving bool) error {
		_, err := w.Keys.Verifier().Key(circuit)
		if errors.Is(err, keys.ErrMissing) { // the server may have made it since
			_, err = c.importVerifyingKeys(api, w.Keys, nil)
		}
		if err != nil || !proving {
			return err
		}
		if present, err := w.Keys.CanProve(circuit); present || err != nil {
			return err
		}
		return c.fetchProvingKeys(api, w.Keys, []string{circuit})
	}
	_, err = c.importVerifyingKeys(api, w.Keys, nil)
	if err != nil && !errors.Is(err, keys.ErrMismatch) {
		c.interject(fmt.Sprintf("The server gave no keys yet, and will be asked again for each task: %v.", err))
		return nil
	}
	return err
}

func (c call) checkHasKeys(set *keys.Set) error {
	listing, err := set.List()
	switch {
	case err != nil || slices.ContainsFunc(listing.Keys, func(k keys.ListedKey) bool { return k.HasProvingKey }):
		return err
	case set.Name() == keys.Local && !listing.Imported:
		c.notice("This home has no keys yet, and a worker makes none. Unless the command that sends it work shares this home, import them or use --keys-from.")
		return nil
	}
	return fmt.Errorf("%w: key set %q has no proving keys", keys.ErrMissing, set.Name())
}
