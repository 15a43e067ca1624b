package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/ceremony"
	"github.com/turnfold/turnfold/keys"
)

// ceremonyKeySet gets a ceremony's keys, unless --keyset names another set. The default
// is not the local set, because that most likely has keys that one party made.
const ceremonyKeySet = "ceremony"

func (p *program) ceremony() *urfave.Command {
	return group("ceremony", "make keys that no single party can misuse",
		p.ceremonyInit(), p.ceremonyContribute(), p.ceremonyFinish(), p.ceremonyVerify())
}

// A ceremonyResult is what every ceremony command prints.
type ceremonyResult struct {
	*ceremony.Transcript
	// Receipt is the digest of the contribution just made.
	Receipt keys.Digest `json:"receipt,omitzero"`
	// KeySet was given the keys, or was found to have them.
	KeySet string `json:"keyset,omitzero"`

	// closing is the text that follows the table of steps.
	closing string
}

// A ceremonyStep is the work of one command on a ceremony's folder.
type ceremonyStep func(call, ceremony.Folder) (ceremonyResult, error)

// ceremonyCommand completes a command whose one argument is the folder.
func (p *program) ceremonyCommand(step ceremonyStep, c command) *urfave.Command {
	c.args = []string{"DIR"}
	c.run = func(c call) error { return c.runCeremonyStep(step) }
	return p.command(c)
}

// runCeremonyStep runs a step on the folder that the command names, and reports on it.
func (c call) runCeremonyStep(step ceremonyStep) error {
	meter := newMeter(c.stderr)
	folder := ceremony.Folder{
		Dir:      c.Args().First(),
		Known:    ceremony.KnownCircuits(c.games),
		Kernel:   c.String("kernel"),
		Progress: meter.showCeremony,
	}
	result, err := step(c, folder)
	meter.stop()
	if _, isExplained := errors.AsType[*failure](err); isExplained {
		return err
	}
	if err != nil {
		return about(folder.Dir, err)
	}
	return report(c, result, func(w io.Writer) {
		describeTranscript(w, result.Transcript)
		fmt.Fprintln(w, result.closing)
	})
}

func (p *program) ceremonyInit() *urfave.Command {
	return p.ceremonyCommand(initCeremony, command{
		name:    "init",
		summary: "start a ceremony for a game's keys, in a folder to pass around",
		example: "ceremony init cup --game " + p.games[0].Name,
		flags: []urfave.Flag{
			p.gameFlag(),
			&urfave.IntFlag{
				Name:  "max-actions",
				Usage: "include every coarse fold up to the one that holds `N` actions",
				Base:  10,
				Value: fold.CoarseClasses()[0].Slots(),
			},
			&urfave.BoolFlag{Name: "pack", Usage: "include the game's pack circuit"},
			&urfave.StringFlag{Name: "beacon-source", Usage: "announce in `TEXT` where the two beacons will come from"},
		},
	})
}

func initCeremony(c call, folder ceremony.Folder) (ceremonyResult, error) {
	g, err := c.game()
	if err != nil {
		return ceremonyResult{}, err
	}
	maxActions, err := c.positive("max-actions")
	if err != nil {
		return ceremonyResult{}, err
	}
	scope := ceremony.Scope{Game: g, MaxActions: maxActions, Packs: c.Bool("pack")}
	if scope.Packs && g.HasSecrets() {
		return ceremonyResult{}, usage("%s has secrets, so its actions cannot be packed", g.Name)
	}
	t, err := folder.Init(scope.Circuits(), c.String("beacon-source"))
	if err != nil {
		return ceremonyResult{}, err
	}
	const closing = `Pass the folder to each contributor in turn, for "ceremony contribute".`
	return ceremonyResult{Transcript: t, closing: closing}, nil
}

func (p *program) ceremonyContribute() *urfave.Command {
	return p.ceremonyCommand(contributeToCeremony, command{
		name:    "contribute",
		summary: "check the transcript, and add secrets of your own to the open phase",
		proves:  true,
		example: "ceremony contribute cup --as red",
		flags: []urfave.Flag{
			&urfave.StringFlag{Name: "as", Usage: "label the contribution with `NAME`", Value: "anonymous"},
		},
	})
}

func contributeToCeremony(c call, folder ceremony.Folder) (ceremonyResult, error) {
	t, err := folder.Contribute(c.Context.Context, c.String("as"))
	if err != nil {
		return ceremonyResult{}, err
	}
	const closing = "Pass on %s. Publish its receipt, and keep it for \"ceremony verify --receipt\":\n%s"
	return ceremonyResult{Transcript: t, Receipt: t.Digest, closing: fmt.Sprintf(closing, t.Last().File, t.Digest)}, nil
}

func (p *program) ceremonyFinish() *urfave.Command {
	return p.ceremonyCommand(finishCeremony, command{
		name:    "finish",
		summary: "close the open phase; after the second, put the keys in a key set",
		proves:  true,
		example: "ceremony finish cup --beacon 8f3a61c0 --keyset cup",
		flags: []urfave.Flag{
			&urfave.StringFlag{
				Name:  "beacon",
				Usage: "mix in `TEXT`: public randomness from after the last contribution",
			},
		},
	})
}

func finishCeremony(c call, folder ceremony.Folder) (ceremonyResult, error) {
	if !c.IsSet("keyset") {
		if err := c.Set("keyset", ceremonyKeySet); err != nil {
			return ceremonyResult{}, err
		}
	}
	set, err := c.keySet(false)
	if err != nil {
		return ceremonyResult{}, err
	}
	t, err := folder.Finish(c.Context.Context, c.String("beacon"))
	if err != nil {
		return ceremonyResult{}, err
	}
	if !t.Finished {
		const closing = "Pass the folder around again: phase 2 needs an honest contributor too."
		return ceremonyResult{Transcript: t, closing: closing}, nil
	}
	from, pairs := t.Keys()
	if err := set.Adopt(c.Context.Context, from, pairs); err != nil {
		const notAdopted = "the ceremony is finished, and finish can be run again for its keys: %w"
		return ceremonyResult{}, fmt.Errorf(notAdopted, err)
	}
	closing := fmt.Sprintf("Key set %q has the keys. Publish the folder, so that anyone can check them.", set.Name())
	return ceremonyResult{Transcript: t, KeySet: set.Name(), closing: closing}, nil
}

func (p *program) ceremonyVerify() *urfave.Command {
	return p.ceremonyCommand(verifyCeremony, command{
		name:    "verify",
		summary: "check the transcript, and with --keyset that a set has its keys and no others",
		proves:  true,
		example: "ceremony verify cup --keyset cup",
		flags: []urfave.Flag{
			&urfave.StringSliceFlag{Name: "receipt", Usage: "also require the contribution whose receipt is `DIGEST`"},
		},
	})
}

func verifyCeremony(c call, folder ceremony.Folder) (ceremonyResult, error) {
	set, err := c.keySet(false)
	if err != nil {
		return ceremonyResult{}, err
	}
	t, err := folder.Read()
	if err != nil {
		return ceremonyResult{}, err
	}
	// The quick checks come first, since checking the points can take minutes.
	result := ceremonyResult{Transcript: t, closing: "Every step holds."}
	for _, receipt := range c.StringSlice("receipt") {
		step, err := findContribution(t, receipt)
		if err != nil {
			return ceremonyResult{}, err
		}
		result.closing += fmt.Sprintf("\nThe contribution %.12s is in phase %d.", receipt, step.Phase)
	}
	if c.IsSet("keyset") && !t.Finished {
		const message = "the ceremony is not finished, so no key set is from it"
		return ceremonyResult{}, &failure{Code: "unfinished", Message: message, status: statusRefused}
	}

	if err := folder.Verify(c.Context.Context, t); err != nil {
		return ceremonyResult{}, err
	}
	if !c.IsSet("keyset") {
		return result, nil
	}
	from, pairs := t.Keys()
	if err := set.Confirm(c.Context.Context, from, pairs); err != nil {
		return ceremonyResult{}, err
	}
	result.KeySet = set.Name()
	result.closing += fmt.Sprintf("\nEvery key of key set %q is from this ceremony.", set.Name())
	return result, nil
}

// findContribution returns the step that one --receipt names.
func findContribution(t *ceremony.Transcript, receipt string) (ceremony.Step, error) {
	digest, err := keys.ParseDigest(receipt)
	if err != nil {
		return ceremony.Step{}, usage("--receipt: %v", err)
	}
	step, found := t.Contribution(digest)
	if !found {
		message := "the transcript has no contribution with the receipt " + receipt
		return ceremony.Step{}, &failure{Code: "missing_contribution", Message: message, status: statusRefused}
	}
	return step, nil
}

func describeTranscript(w io.Writer, t *ceremony.Transcript) {
	var names []string
	for _, c := range t.Circuits {
		names = append(names, c.Name)
	}
	fmt.Fprintf(w, "Ceremony for %s\n", english.OxfordWordSeries(names, "and"))
	if t.BeaconSource != "" {
		fmt.Fprintf(w, "Beacons announced as %q\n", t.BeaconSource)
	}
	rows := [][]string{{"", "PHASE", "STEP", "DIGEST", "NAME OR BEACON"}}
	for _, step := range t.Steps {
		label := step.Contributor + step.Beacon // A step has at most one of the two.
		rows = append(rows, []string{"", strconv.Itoa(step.Phase), string(step.Kind), step.Digest.Short(), label})
	}
	printTable(w, rows)
	if t.Finished {
		fmt.Fprintf(w, "It is finished, and its transcript's digest is\n%s\n", t.Digest)
		return
	}
	contributions := english.Plural(t.Contributions[t.Phase-1], "contribution", "")
	fmt.Fprintf(w, "Phase %d is open, with %s.\n", t.Phase, contributions)
}
