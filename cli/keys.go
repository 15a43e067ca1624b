package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/internal/atomicfile"
	"github.com/turnfold/turnfold/keys"
)

// keySet opens the set that --keyset names. Only the local one makes keys, unless makeKeys is true.
func (c call) keySet(makeKeys bool) (*keys.Set, error) {
	name := c.String("keyset")
	return c.openKeys(name, keys.Options{
		Make:    makeKeys,
		OnSetup: func(circuit string) { c.announceSetup(name, circuit) },
		OnWait:  func() { c.notice("Waiting for another process that is making or importing keys.") },
	})
}

func (c call) announceSetup(set, circuit string) {
	c.notice("Making keys for %s in key set %q. This is done once.", circuit, set)
	if circuit == aggregator.LiftCircuit().Name {
		c.notice("They take about 15 s on two fast cores, and %s of disk. To verify merged proofs, others will need "+
			`a new "keys export".`, humanize.Bytes(cost.LiftDisk))
	}
}

// openKeys opens any set of the home, on the chosen kernel.
func (c call) openKeys(name string, opts keys.Options) (*keys.Set, error) {
	opts.Kernel = c.String("kernel")
	return keys.Open(c.home(), name, opts)
}

func keysFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "keys", Usage: "use the verifying keys in `FILE`, and not the home's"}
}

// verifier has the keys of --keys, or else of the chosen set.
func (c call) verifier() (aggregator.Verifier, error) {
	if c.IsSet("keys") {
		fromFile, err := readFile(c.String("keys"), keys.ReadVerifier)
		return aggregator.Verifier{Games: c.games, Keys: fromFile}, err
	}
	set, err := c.keySet(false)
	if err != nil {
		return aggregator.Verifier{}, err
	}
	return aggregator.Verifier{Games: c.games, Keys: set.Verifier()}, nil
}

func (p *program) setup() *urfave.Command {
	maxActions := &urfave.IntFlag{
		Name:  "max-actions",
		Usage: "make every fold up to the one that holds `N` actions",
		Base:  10,
		Value: 100,
	}
	merge := &urfave.BoolFlag{
		Name:  "merge",
		Usage: "also make the keys for merging, about " + humanize.Bytes(cost.LiftDisk+cost.JoinDisk),
	}
	return p.command(command{
		name:    "setup",
		summary: "make a game's keys ahead of time",
		proves:  true,
		example: "setup --max-actions 60",
		flags:   []urfave.Flag{p.gameFlag(), maxActions, merge},
		run:     setup,
	})
}

func setup(c call) error {
	g, err := c.game()
	if err != nil {
		return err
	}
	maxActions, err := c.positive("max-actions")
	if err != nil {
		return err
	}
	set, err := c.keySet(true)
	if err != nil {
		return err
	}
	circuits, err := aggregator.SetupCircuits(set, g, maxActions)
	if err != nil {
		return err
	}
	if c.Bool("merge") {
		if err := requireMergeKeys(set); err != nil {
			return err
		}
		circuits = append(circuits, aggregator.MergeCircuits()...)
	}
	for _, circuit := range circuits {
		if _, err := set.Ensure(c.Context.Context, circuit); err != nil {
			return err
		}
	}
	if err := set.MakeTables(c.Context.Context, keys.ActionCircuit(g)); err != nil {
		return err
	}
	listing, err := listSet(set)
	if err != nil {
		return err
	}
	return report(c, listing, listing.describe)
}

func (p *program) keys() *urfave.Command {
	list := p.command(command{
		name:    "list",
		summary: "list every key set, or the one that --keyset names",
		example: "keys list",
		run:     listKeys,
	})
	export := p.command(command{
		name:    "export",
		summary: "write a set's verifying keys to a file",
		example: "keys export -o league-keys.json",
		flags: []urfave.Flag{
			outputFlag("write to `FILE`"),
			&urfave.BoolFlag{Name: "proving", Usage: "write all that a prover needs, as a tar"},
			&urfave.BoolFlag{Name: "flat", Usage: "with --proving, leave out the large keys that only merging needs"},
		},
		run: exportKeys,
	})
	importing := p.command(command{
		name:    "import",
		summary: "add exported keys, or a server's, to a set, and so trust whoever made them",
		args:    []string{"FILE|URL"},
		example: "keys import league-keys.tar --keyset league",
		flags: []urfave.Flag{
			&urfave.StringFlag{
				Name:  "expect",
				Usage: "refuse the file, or a server's verifying keys, unless its SHA-256 is `DIGEST`",
			},
			&urfave.BoolFlag{Name: "verifying-only", Usage: "fetch none of a server's proving keys"},
			&urfave.BoolFlag{Name: "merge", Usage: "also fetch a server's proving keys for merging, about 0.8 GB"},
		},
		run: importKeys,
	})
	return group("keys", "list, export and import key sets", list, export, importing)
}

type keyListings struct {
	KeySets []*keyListing `json:"keysets"`
}

func listKeys(c call) error {
	names, err := keys.Names(c.home())
	if err != nil {
		return err
	}
	if c.IsSet("keyset") {
		names = []string{c.String("keyset")}
	}
	var result keyListings
	for _, name := range names {
		set, err := c.openKeys(name, keys.Options{})
		if err != nil {
			return err
		}
		listing, err := listSet(set)
		if err != nil {
			return err
		}
		result.KeySets = append(result.KeySets, listing)
	}
	return report(c, result, result.describe)
}

func (l keyListings) describe(w io.Writer) {
	if len(l.KeySets) == 0 {
		fmt.Fprintln(w, "This home has no keys yet.")
	}
	for _, listing := range l.KeySets {
		listing.describe(w)
	}
}

// A keyListing is the part of a set's listing that the commands print.
type keyListing struct {
	Name     string           `json:"name"`
	Imported bool             `json:"imported"`
	Keys     []keys.ListedKey `json:"keys"`
}

func listSet(set *keys.Set) (*keyListing, error) {
	listing, err := set.List()
	if err != nil {
		return nil, err
	}
	return &keyListing{Name: listing.Name, Imported: listing.Imported, Keys: listing.Keys}, nil
}

func (l *keyListing) describe(w io.Writer) {
	if len(l.Keys) == 0 {
		fmt.Fprintf(w, "Key set %q has no keys.\n", l.Name)
		return
	}
	fmt.Fprintf(w, "Key set %q\n", l.Name)
	rows := [][]string{{"", "CIRCUIT", "CONSTRAINTS", "VERIFYING KEY", "PROVING KEY", "ORIGIN"}}
	for _, key := range l.Keys {
		constraints := strconv.Itoa(key.Constraints)
		verifying := key.VerifyingKeyDigest.Short()
		proving := "absent"
		if key.HasProvingKey {
			proving = humanize.Bytes(uint64(key.ProvingKeySize))
		}
		rows = append(rows, []string{"", key.Circuit, constraints, verifying, proving, key.Origin.String()})
	}
	printTable(w, rows)
}

// A transferResult describes a file of keys that was exported or imported.
type transferResult struct {
	KeySet  string      `json:"keyset"`
	Digest  keys.Digest `json:"digest"`
	Proving bool        `json:"proving"`
}

func exportKeys(c call) error {
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	set, err := c.keySet(false)
	if err != nil {
		return err
	}
	result := transferResult{KeySet: set.Name(), Proving: c.Bool("proving")}
	contents, err := c.exportContents(set)
	if err != nil {
		return err
	}
	err = atomicfile.Stream(string(out), outputPermissions, func(w io.Writer) (err error) {
		result.Digest, err = set.Export(c.Context.Context, w, contents)
		return err
	})
	if err != nil {
		return err
	}
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote key set %q to %s. Its digest, for --expect, is\n%s\n", set.Name(), out, result.Digest)
	})
}

func importKeys(c call) error {
	var expect *keys.Digest
	if c.IsSet("expect") {
		digest, err := keys.ParseDigest(c.String("expect"))
		if err != nil {
			return usage("--expect: %v", err)
		}
		expect = &digest
	}
	set, err := c.keySet(false)
	if err != nil {
		return err
	}
	imported, err := c.importFrom(c.Args().First(), set, expect)
	if err != nil {
		return err
	}
	result := transferResult{KeySet: set.Name(), Digest: imported.Digest, Proving: imported.Contents == keys.AllKeys}
	return report(c, result, func(w io.Writer) {
		circuits := english.Plural(len(imported.Keys), "circuit", "")
		fmt.Fprintf(w, "Key set %q has the keys of %s (%d new) from the file with digest\n%s\n",
			set.Name(), circuits, imported.Added, imported.Digest)
	})
}

// importFrom takes the path of a file, or a URL.
func (c call) importFrom(source string, set *keys.Set, expect *keys.Digest) (*keys.Imported, error) {
	if strings.HasPrefix(source, "http://") || strings.HasPrefix(source, "https://") {
		imported, err := c.importURL(source, set, expect)
		return imported, explainRemote(about(source, err))
	}
	return readFile(source, func(r io.Reader) (*keys.Imported, error) {
		return set.Import(c.Context.Context, r, expect)
	})
}
