package cli

import (
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/keys"
)

// A command declares something that the program can run.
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
		Action:          func(ctx *urfave.Context) error { return c.run(call{program: p, Context: ctx}) },
	}
}

// group returns a command that only holds others. Its help has the example of each.
func group(name, summary string, commands ...*urfave.Command) *urfave.Command {
	examples := "Examples:"
	for _, command := range commands {
		examples += "\n  " + strings.TrimPrefix(command.Description, examplePrefix)
	}
	return &urfave.Command{
		Name:            name,
		Usage:           summary,
		Description:     examples,
		HideHelpCommand: true,
		Subcommands:     commands,
	}
}

func (c command) argsUsage() string {
	if len(c.args) == 0 {
		return " " // This leaves urfave/cli no room for a placeholder of its own.
	}
	return strings.Join(c.args, " ")
}

// check runs before every command.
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
	// A wrong kernel is refused now, and not at the first proof, which may be far off.
	_, err := keys.ChooseKernel(ctx.String("kernel"))
	return err
}

func (c command) checkArgs(args []string) error {
	if len(args) < len(c.args) {
		missing := c.args[len(args)]
		if isOptional := strings.HasPrefix(missing, "["); !isOptional {
			return usage("%s needs %s, as in: %s", c.name, missing, c.example)
		}
	}
	lastRepeats := strings.HasSuffix(c.argsUsage(), "…")
	if len(args) > len(c.args) && !lastRepeats {
		return usage("%s has no use for the argument %.80q", c.name, args[len(c.args)])
	}
	return nil
}
