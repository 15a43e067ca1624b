package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/fold"
	"github.com/turnfold/turnfold/ceremony"
	"github.com/turnfold/turnfold/keys"
)

// ceremonyKeySet takes a ceremony's keys unless --keyset names another set. The local
// one would not do: it most likely has keys that one party made.
const ceremonyKeySet = "ceremony"

func (p *program) ceremony() *urfave.Command {
	step := func(c command, run func(call, ceremony.Folder) (ceremonyResult, error)) *urfave.Command {
		c.args, c.run = []string{"DIR"}, func(c call) error { return c.inCeremony(run) }
		return p.command(c)
	}
	return group("ceremony", "make keys that no single party can misuse",
		step(command{
			name: "init", summary: "start a ceremony for a game's keys, in a folder to pass around",
			example: "ceremony init cup --game " + p.games[0].Name,
			flags: []urfave.Flag{
				p.gameFlag(),
				&urfave.IntFlag{
					Name: "max-actions", Usage: "include every coarse fold up to the one that holds `N` actions",
					Base: 10, Value: fold.CoarseClasses()[0].Slots(),
				},
				&urfave.BoolFlag{Name: "pack", Usage: "include the game's pack circuit"},
				&urfave.StringFlag{Name: "beacon-source", Usage: "announce in `TEXT` where the two beacons will come from"},
			},
		}, initCeremony),
		step(command{
			name: "contribute", summary: "check the transcript, and add secrets of your own to the open phase",
			proves:  true,
			example: "ceremony contribute cup --as red",
			flags:   []urfave.Flag{&urfave.StringFlag{Name: "as", Usage: "label the contribution with `NAME`", Value: "anonymous"}},
		}, contribute),
		step(command{
			name: "finish", summary: "close the open phase; after the second, put the keys in a key set",
			proves:  true,
			example: "ceremony finish cup --beacon 8f3a61c0 --keyset cup",
			flags:   []urfave.Flag{&urfave.StringFlag{Name: "beacon", Usage: "mix in `TEXT`: public randomness from after the last contribution"}},
		}, finishCeremony),
		step(command{
			name: "verify", summary: "check the transcript, and with --keyset that a set has its keys and no others",
			proves:  true,
			example: "ceremony verify cup --keyset cup",
			flags:   []urfave.Flag{&urfave.StringSliceFlag{Name: "receipt", Usage: "also require the contribution whose receipt is `DIGEST`"}},
		}, verifyCeremony),
	)
}

type ceremonyResult struct {
	*ceremony.Transcript
	// Receipt is the digest of the contribution just made.
	Receipt keys.Digest `json:"receipt,omitzero"`
	// KeySet was given the keys, or was found to have them.
	KeySet string `json:"keyset,omitzero"`

	// closing is the last thing that a person reads.
	closing string
}

// inCeremony runs a step on the folder that the command names, and reports on it.
func (c call) inCeremony(run func(call, ceremony.Folder) (ceremonyResult, error)) error {
	meter := newMeter(c.stderr)
	folder := ceremony.Folder{Dir: c.Args().First(), Kernel: c.String("kernel"), Progress: meter.showCeremony}
	for _, g := range c.games {
		folder.Known = append(folder.Known, aggregator.CoarseCircuits(g, math.MaxInt)...)
	}
	result, err := run(c, folder)
	meter.stop()
	if _, explained := errors.AsType[*failure](err); explained {
		return err
	} else if err != nil {
		return about(folder.Dir, err)
	}
	return report(c, result, func(w io.Writer) {
		describeTranscript(w, result.Transcript)
		fmt.Fprintln(w, result.closing)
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
	circuits := aggregator.CoarseCircuits(g, maxActions)
	if !c.Bool("pack") {
		circuits = slices.DeleteFunc(circuits, func(circuit keys.Circuit) bool { return circuit.Name == keys.PackCircuit(g).Name })
	} else if g.HasSecrets() {
		return ceremonyResult{}, usage("%s has secrets, so its actions cannot be packed", g.Name)
	}
	t, err := folder.Init(circuits, c.String("beacon-source"))
	return ceremonyResult{Transcript: t, closing: `Pass the folder to each contributor in turn, for "ceremony contribute".`}, err
}

func contribute(c call, folder ceremony.Folder) (ceremonyResult, error) {
	t, err := folder.Contribute(c.Context.Context, c.String("as"))
	if err != nil {
		return ceremonyResult{}, err
	}
	closing := fmt.Sprintf("Pass on %s. Publish its receipt, and keep it for \"ceremony verify --receipt\":\n%s", t.Steps[len(t.Steps)-1].File, t.Digest)
	return ceremonyResult{Transcript: t, Receipt: t.Digest, closing: closing}, nil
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
		return ceremonyResult{Transcript: t, closing: "Pass the folder around again: phase 2 needs an honest contributor too."}, nil
	}
	from, pairs := t.Keys()
	if err := set.Adopt(c.Context.Context, from, pairs); err != nil {
		return ceremonyResult{}, fmt.Errorf("the ceremony is finished, and finish can be run again for its keys: %w", err)
	}
	closing := fmt.Sprintf("Key set %q has the keys. Publish the folder, so that anyone can check them.", set.Name())
	return ceremonyResult{Transcript: t, KeySet: set.Name(), closing: closing}, nil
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
	result := ceremonyResult{Transcript: t, closing: "Every step holds."}
	for _, receipt := range c.StringSlice("receipt") {
		phase, err := phaseOfReceipt(t, receipt)
		if err != nil {
			return ceremonyResult{}, err
		}
		result.closing += fmt.Sprintf("\nThe contribution %.12s is in phase %d.", receipt, phase)
	}
	if c.IsSet("keyset") && !t.Finished {
		return ceremonyResult{}, &failure{Code: "unfinished", Message: "the ceremony is not finished, so no key set is from it", status: statusRefused}
	}
	if err := folder.Verify(c.Context.Context, t); err != nil || !c.IsSet("keyset") {
		return result, err
	}
	result.KeySet = set.Name()
	result.closing += fmt.Sprintf("\nEvery key of key set %q is from this ceremony.", set.Name())
	from, pairs := t.Keys()
	return result, set.Confirm(c.Context.Context, from, pairs)
}

func phaseOfReceipt(t *ceremony.Transcript, receipt string) (int, error) {
	digest, err := keys.ParseDigest(receipt)
	if err != nil {
		return 0, usage("--receipt: %v", err)
	}
	for _, step := range t.Steps {
		if step.Digest == digest && step.Kind == ceremony.KindContribution {
			return step.Phase, nil
		}
	}
	return 0, &failure{Code: "missing_contribution", Message: "the transcript has no contribution with the receipt " + receipt, status: statusRefused}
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
		rows = append(rows, []string{"", strconv.Itoa(step.Phase), string(step.Kind), step.Digest.Short(), step.Contributor + step.Beacon})
	}
	printTable(w, rows)
	if t.Finished {
		fmt.Fprintf(w, "It is finished, and its transcript's digest is\n%s\n", t.Digest)
	} else {
		fmt.Fprintf(w, "Phase %d is open, with %s.\n", t.Phase, english.Plural(t.Contributions[t.Phase-1], "contribution", ""))
	}
}
