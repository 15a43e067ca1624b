package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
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
	return ceremonies{program: p, known: ceremony.KnownCircuits(p.games)}.commands()
}

// ceremonies makes the commands for ceremonies that may name the known circuits.
type ceremonies struct {
	*program
	known []keys.Circuit
}

func (p ceremonies) commands() *urfave.Command {
	return group("ceremony", "make keys that no single party can misuse",
		p.initCommand(), p.contributeCommand(), p.finishCommand(), p.verifyCommand())
}

// A ceremonyResult is what every ceremony command prints.
type ceremonyResult struct {
	*ceremony.Transcript
	// Second is the other transcript that verify was given.
	Second *ceremony.Transcript `json:"second,omitzero"`
	// Receipt is the digest of the contribution just made.
	Receipt keys.Digest `json:"receipt,omitzero"`
	// KeySet was given the keys, or was found to have them.
	KeySet string `json:"keyset,omitzero"`

	// closing is the text that follows the table of steps.
	closing string
}

// A ceremonyStep is the work of one command on a ceremony's folder.
type ceremonyStep func(call, ceremony.Folder) (ceremonyResult, error)

// namingFolder returns a step whose errors start with the folder's name.
func namingFolder(step ceremonyStep) ceremonyStep {
	return func(c call, folder ceremony.Folder) (ceremonyResult, error) {
		result, err := step(c, folder)
		if _, isExplained := errors.AsType[*failure](err); isExplained {
			return result, err
		}
		return result, about(folder.Dir, err)
	}
}

// stepCommand completes a command whose first argument is the folder.
func (p ceremonies) stepCommand(step ceremonyStep, c command) *urfave.Command {
	c.args = append([]string{"DIR"}, c.args...)
	c.run = func(c call) error { return c.runCeremonyStep(step, p.known) }
	return p.command(c)
}

// runCeremonyStep runs a step on the folder that the command names, and reports on it.
func (c call) runCeremonyStep(step ceremonyStep, known []keys.Circuit) error {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(ceremony.GCPercent)
		defer debug.SetGCPercent(usual)
	}
	meter := newMeter(c.stderr)
	folder := ceremony.Folder{
		Dir:      c.Args().First(),
		Known:    known,
		Kernel:   c.String("kernel"),
		Progress: meter.showCeremony,
	}
	result, err := step(c, folder)
	meter.stop()
	if err != nil {
		return err
	}
	return report(c, result, func(w io.Writer) {
		describeTranscript(w, result.Transcript)
		if result.Second != nil {
			describeTranscript(w, result.Second)
		}
		fmt.Fprintln(w, result.closing)
	})
}

func (p ceremonies) initCommand() *urfave.Command {
	return p.stepCommand(namingFolder(initCeremony), command{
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
			&urfave.BoolFlag{Name: "merge", Usage: "include the lift and the join, which merging proofs needs"},
			&urfave.BoolFlag{
				Name:  "merge-only",
				Usage: "include only the lift and the join, to add to the key set of an earlier ceremony",
			},
			&urfave.StringFlag{Name: "beacon-source", Usage: "announce in `TEXT` where the two beacons will come from"},
		},
	})
}

func initCeremony(c call, folder ceremony.Folder) (ceremonyResult, error) {
	scope, err := c.ceremonyScope()
	if err != nil {
		return ceremonyResult{}, err
	}
	t, err := folder.Init(scope.Circuits(), c.String("beacon-source"))
	if err != nil {
		return ceremonyResult{}, err
	}
	var closing strings.Builder
	describeCeremonyCost(&closing, t.Cost)
	closing.WriteString(`Pass the folder to each contributor in turn, for "ceremony contribute".`)
	return ceremonyResult{Transcript: t, closing: closing.String()}, nil
}

// ceremonyScope returns the circuits that the flags of init ask for.
func (c call) ceremonyScope() (ceremony.Scope, error) {
	if c.Bool("merge-only") {
		for _, flag := range []string{"game", "max-actions", "pack"} {
			if c.IsSet(flag) {
				return ceremony.Scope{}, usage("--merge-only serves every game and fold, so it takes no --%s", flag)
			}
		}
		return ceremony.Scope{Merge: true}, nil
	}
	g, err := c.game()
	if err != nil {
		return ceremony.Scope{}, err
	}
	maxActions, err := c.positive("max-actions")
	if err != nil {
		return ceremony.Scope{}, err
	}
	if c.Bool("pack") && g.HasSecrets() {
		return ceremony.Scope{}, usage("%s has secrets, so its actions cannot be packed", g.Name)
	}
	return ceremony.Scope{Game: g, MaxActions: maxActions, Packs: c.Bool("pack"), Merge: c.Bool("merge")}, nil
}

func describeCeremonyCost(w io.Writer, cost ceremony.Cost) {
	const ofProcessor = " of processor time"
	fmt.Fprintln(w, "With two contributors to each phase, and the fastest kernel, expect about")
	printTable(w, [][]string{
		{"", "The first contribution", roughTime(cost.ContributeSeconds) + ofProcessor},
		{"", "Finishing phase 1", roughTime(cost.FinishSeconds) + ofProcessor},
		{"", "Each later step, or verify", roughTime(cost.VerifySeconds) + ofProcessor},
		{"", "Memory", humanize.Bytes(uint64(cost.MemoryBytes))},
		{"", "The folder", humanize.Bytes(uint64(cost.FolderBytes))},
	})
}

// roughTime words an estimate in whole minutes, or in hours if there are two or more.
func roughTime(seconds int64) string {
	d := time.Duration(seconds) * time.Second
	if d >= 2*time.Hour {
		return fmt.Sprintf("%.1f h", d.Hours())
	}
	return fmt.Sprintf("%.0f min", max(1, d.Minutes()))
}

func (p ceremonies) contributeCommand() *urfave.Command {
	return p.stepCommand(namingFolder(contributeToCeremony), command{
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

func (p ceremonies) finishCommand() *urfave.Command {
	return p.stepCommand(namingFolder(finishCeremony), command{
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
	closing, err := describeAdoption(set)
	if err != nil {
		return ceremonyResult{}, err
	}
	return ceremonyResult{Transcript: t, KeySet: set.Name(), closing: closing}, nil
}

// describeAdoption says that a set has a ceremony's keys, and warns if they can prove nothing alone.
func describeAdoption(set *keys.Set) (string, error) {
	listing, err := set.List()
	if err != nil {
		return "", err
	}
	text := fmt.Sprintf("Key set %q has the keys. Publish the folder, so that anyone can check them.", set.Name())
	if slices.ContainsFunc(listing.Keys, func(key keys.ListedKey) bool { return !key.IsForMerging() }) {
		return text, nil
	}
	const alone = "\nIt has only the lift and the join. To add them to the first ceremony's set, " +
		"run finish again with --keyset and that set's name."
	return text + alone, nil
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
