package cli

import (
	"fmt"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/ceremony"
	"github.com/turnfold/turnfold/keys"
)

func (p ceremonies) verifyCommand() *urfave.Command {
	return p.stepCommand(verifyCeremonies, command{
		name:    "verify",
		summary: "check one or two transcripts, and with --keyset that a set has their keys and no others",
		args:    []string{"[SECOND-DIR]"},
		proves:  true,
		example: "ceremony verify cup --keyset cup",
		flags: []urfave.Flag{
			&urfave.StringSliceFlag{Name: "receipt", Usage: "also require the contribution whose receipt is `DIGEST`"},
		},
	})
}

// A readFolder is a ceremony whose files form a chain, and whose points may be yet to check.
type readFolder struct {
	ceremony.Folder
	*ceremony.Transcript
}

// verifyCeremonies makes the quick checks first, since checking the points can take minutes.
func verifyCeremonies(c call, first ceremony.Folder) (ceremonyResult, error) {
	set, err := c.keySet(false)
	if err != nil {
		return ceremonyResult{}, err
	}
	folders, err := readFolders(first, c.Args().Slice())
	if err != nil {
		return ceremonyResult{}, err
	}
	result := ceremonyResult{Transcript: folders[0].Transcript, closing: "Every step holds."}
	if len(folders) > 1 {
		result.Second = folders[1].Transcript
	}
	for _, receipt := range c.StringSlice("receipt") {
		place, err := findContribution(folders, receipt)
		if err != nil {
			return ceremonyResult{}, err
		}
		result.closing += fmt.Sprintf("\nThe contribution %.12s is in %s.", receipt, place)
	}
	if c.IsSet("keyset") {
		if err := checkFoldersCover(set, folders); err != nil {
			return ceremonyResult{}, err
		}
	}

	var derived []keys.Derived
	for _, f := range folders {
		if err := f.Verify(c.Context.Context, f.Transcript); err != nil {
			return ceremonyResult{}, about(f.Dir, err)
		}
		from, pairs := f.Keys()
		derived = append(derived, keys.Derived{From: from, Pairs: pairs})
	}
	if !c.IsSet("keyset") {
		return result, nil
	}
	if err := set.ConfirmAll(c.Context.Context, derived...); err != nil {
		return ceremonyResult{}, err
	}
	sources, err := describeSources(set, folders)
	if err != nil {
		return ceremonyResult{}, err
	}
	result.KeySet = set.Name()
	result.closing += fmt.Sprintf("\nEvery key of key set %q is from %s.", set.Name(), sources)
	return result, nil
}

// readFolders reads each of the dirs with the settings of like.
func readFolders(like ceremony.Folder, dirs []string) ([]readFolder, error) {
	var folders []readFolder
	for _, dir := range dirs {
		folder := like
		folder.Dir = dir
		t, err := folder.Read()
		if err != nil {
			return nil, about(dir, err)
		}
		if hasTranscript(folders, t.Digest) {
			return nil, usage("%s and %s are the same ceremony", dirs[0], dir)
		}
		folders = append(folders, readFolder{Folder: folder, Transcript: t})
	}
	return folders, nil
}

func hasTranscript(folders []readFolder, digest keys.Digest) bool {
	return slices.ContainsFunc(folders, func(f readFolder) bool { return f.Digest == digest })
}

// findContribution says where the step is that one --receipt names.
func findContribution(folders []readFolder, receipt string) (place string, err error) {
	digest, err := keys.ParseDigest(receipt)
	if err != nil {
		return "", usage("--receipt: %v", err)
	}
	for _, f := range folders {
		step, found := f.Contribution(digest)
		if !found {
			continue
		}
		if len(folders) == 1 {
			return fmt.Sprintf("phase %d", step.Phase), nil
		}
		return fmt.Sprintf("phase %d of %s", step.Phase, f.Dir), nil
	}
	message := "the transcript has no contribution with the receipt " + receipt
	return "", &failure{Code: "missing_contribution", Message: message, status: statusRefused}
}

// checkFoldersCover fails if checking the folders is sure to leave some key of the set unchecked.
func checkFoldersCover(set *keys.Set, folders []readFolder) error {
	for _, f := range folders {
		if !f.Finished {
			const message = "the ceremony is not finished, so no key set is from it"
			return &failure{Code: "unfinished", Message: message, status: statusRefused}
		}
	}
	listing, err := set.List()
	if err != nil {
		return err
	}
	for _, key := range listing.Keys {
		isUnchecked := key.Ceremony != (keys.Ceremony{}) && !key.Origin.FirstHand
		if isUnchecked && !hasTranscript(folders, key.Ceremony.Transcript) {
			const needsFolder = "key set %q has keys for %s that are said to be from ceremony %s; " +
				"give the folder of each ceremony that the set is from"
			message := fmt.Sprintf(needsFolder, set.Name(), key.Circuit, key.Ceremony.Transcript.Short())
			return &failure{Code: "key_mismatch", Message: message, status: statusRefused}
		}
	}
	return nil
}

// describeSources names the ceremonies of a set whose keys are all checked.
func describeSources(set *keys.Set, folders []readFolder) (string, error) {
	if len(folders) > 1 {
		return "these ceremonies", nil
	}
	listing, err := set.List()
	if err != nil {
		return "", err
	}
	for _, key := range listing.Keys {
		if !hasTranscript(folders, key.Ceremony.Transcript) {
			return fmt.Sprintf("this ceremony, or %s", key.Origin), nil
		}
	}
	return "this ceremony", nil
}
