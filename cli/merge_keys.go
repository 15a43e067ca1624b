package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/keys"
)

// A set has the keys of the lift and the join only once somebody has merged with it. This file tells users when
// they are missing, and when they are about to be copied.

// checkMergeKeys fails before any leaf or fold is made, if the plan would then need keys that the set cannot get.
func (j *job) checkMergeKeys(plan *aggregator.Plan) error {
	if !j.isMerge && j.pipeline.Shape == aggregator.Flat {
		return nil
	}
	lacking := j.requireOwnMergeKeys()
	if lacking == nil {
		return nil
	}
	// A plan that comes to one fold has nothing to merge, and so can do without them.
	estimate, err := j.pipeline.Estimate(plan)
	if err != nil || estimate.Lifts == 0 {
		return err
	}
	return lacking
}

// requireOwnMergeKeys asks for no proving keys if workers make the proofs.
func (j *job) requireOwnMergeKeys() error {
	if j.pipeline.ForWorkers && hasMergeKeys(j.pipeline.Keys.Verifier()) {
		return nil
	}
	return requireMergeKeys(j.pipeline.Keys)
}

func hasMergeKeys(own *keys.Verifier) bool {
	return !slices.ContainsFunc(aggregator.MergeCircuits(), func(circuit keys.Circuit) bool {
		_, err := own.Key(circuit.Name)
		return errors.Is(err, keys.ErrMissing)
	})
}

// requireMergeKeys says how to get the proving keys for merging, unless the set has them or may make them.
func requireMergeKeys(set *keys.Set) error {
	listing, err := set.List()
	if err != nil {
		return err
	}
	for _, circuit := range aggregator.MergeCircuits() {
		canProve, err := set.CanProve(circuit.Name)
		if err != nil {
			return err
		}
		if !canProve {
			return missingKeys("%v: key set %q has no proving key for %s, which merging needs; %s",
				keys.ErrMissing, set.Name(), circuit.Name, howToGet(listing, circuit))
		}
	}
	return nil
}

func howToGet(listing *keys.Listing, circuit keys.Circuit) string {
	_, isListed := listing.Find(circuit.Name)
	isFromCeremony := func(key keys.ListedKey) bool { return key.Origin.Ceremony != keys.Ceremony{} }
	switch {
	case isListed:
		return `give "keys import" the file of "keys export --proving", or a server's URL and --merge`
	case slices.ContainsFunc(listing.Keys, isFromCeremony):
		return "its keys are a ceremony's, so a second ceremony must add the lift and the join"
	case listing.Imported:
		return `an imported set makes none, so ask whoever made it to run "setup --merge" and ` +
			`"keys export --proving", and give that file to "keys import"`
	}
	return fmt.Sprintf(`make it with "setup --merge --keyset %s"`, listing.Name)
}

// explainMissingLift gives the likely cause, if a merged proof failed to verify for want of those two keys.
func explainMissingLift(verifier aggregator.Verifier, proof *aggregator.Proof, err error) error {
	if !errors.Is(err, keys.ErrMissing) || !proof.IsMerged() || hasMergeKeys(verifier.Keys) {
		return err
	}
	return missingKeys(`%v; this is a merged proof, so ask whoever made the keys for a "keys export" from after `+
		"they first merged", err)
}

func missingKeys(format string, args ...any) error {
	return &failure{Code: "missing_keys", Message: fmt.Sprintf(format, args...), status: statusMachine}
}

// exportContents returns what the flags of "keys export" ask for. It says so if that has the large keys for
// merging, or must leave them out because the set was fetched without them.
func (c call) exportContents(set *keys.Set) (keys.Contents, error) {
	switch {
	case c.Bool("flat") && !c.Bool("proving"):
		return 0, usage("--flat needs --proving")
	case c.Bool("flat"):
		return keys.FlatKeys, nil
	case !c.Bool("proving"):
		return keys.VerifyingKeys, nil
	}
	listing, err := set.List()
	if err != nil {
		return 0, err
	}
	var size int64
	for _, key := range listing.Keys {
		if !key.IsForMerging() {
			continue
		}
		if !key.HasProvingKey {
			c.notice("This export leaves out the keys for merging, as the set has no proving key for %s.", key.Circuit)
			return keys.FlatKeys, nil
		}
		size += key.ProvingKeySize
	}
	if size > 0 {
		c.notice("This export has %s of proving keys that only merging needs; --flat leaves them out.",
			humanize.Bytes(uint64(size)))
	}
	return keys.AllKeys, nil
}
