package cli

import (
	"cmp"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/keys"
)

// A command is a leaf of the command tree.
type command struct {
	name, summary string
	// args names each argument. The last is optional if it starts with "[", and can
	// be repeated if it ends in "…".
	args    []string
	example string
	flags   []urfave.Flag
	// proves holds if it may make keys or proofs, and so needs a kernel.
	proves bool
	run    func(call) error
}

const examplePrefix = "Example: "

func (p *program) command(c command) *urfave.Command {
	return &urfave.Command{
		Name:            c.name,
		Usage:           c.summary,
		ArgsUsage:       c.argsUsage(),
		Description:     examplePrefix + p.name + " " + c.example,
		Flags:           append(withForce(c.flags), commonFlags()...),
		HideHelpCommand: true,
		OnUsageError:    func(_ *urfave.Context, err error, _ bool) error { return usage("%v", err) },
		Before:          c.check,
		Action:          func(ctx *urfave.Context) error { return c.run(call{p, ctx}) },
	}
}

// group returns a branch of the command tree, whose help has each leaf's example.
func group(name, summary string, leaves ...*urfave.Command) *urfave.Command {
	examples := "Examples:"
	for _, leaf := range leaves {
		examples += "\n  " + strings.TrimPrefix(leaf.Description, examplePrefix)
	}
	return &urfave.Command{Name: name, Usage: summary, Description: examples, HideHelpCommand: true, Subcommands: leaves}
}

func (c command) argsUsage() string { return cmp.Or(strings.Join(c.args, " "), " ") }

// check refuses a wrong kernel now, and not at the first proof, which may be far off.
func (c command) check(ctx *urfave.Context) error {
	if err := c.checkArgs(ctx.Args().Slice()); err != nil {
		return err
	}
	if err := checkOutputFolder(ctx); err != nil {
		return err
	}
	if !c.proves && !ctx.IsSet("kernel") {
		return nil
	}
	_, err := keys.ChooseKernel(ctx.String("kernel"))
	return err
}

func (c command) checkArgs(args []string) error {
	switch {
	case len(args) < len(c.args) && c.args[len(args)][0] != '[':
		return usage("%s needs %s, as in: %s", c.name, c.args[len(args)], c.example)
	case len(args) > len(c.args) && !strings.HasSuffix(c.argsUsage(), "…"):
		return usage("%s has no use for the argument %.80q", c.name, args[len(c.args)])
	}
	return nil
}
