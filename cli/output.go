package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/internal/atomicfile"
)

// outputFlag returns -o. Its usage calls the value `FILE`, unless that is a folder.
func outputFlag(usage string) urfave.Flag {
	takesFile := strings.Contains(usage, "`FILE`")
	if takesFile {
		usage += "; - is standard output"
	}
	return &urfave.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: usage, TakesFile: takesFile}
}

func hasOutputFile(flags []urfave.Flag) bool {
	return slices.ContainsFunc(flags, func(f urfave.Flag) bool {
		flag, ok := f.(*urfave.StringFlag)
		return ok && flag.Name == "output" && flag.TakesFile
	})
}

// withForce adds --force to the flags of a command that writes a file.
func withForce(flags []urfave.Flag) []urfave.Flag {
	if !hasOutputFile(flags) {
		return flags
	}
	return append(flags, &urfave.BoolFlag{
		Name: "force", Usage: "replace even a file of another kind, a match in play, or a part of a home",
	})
}

// checkOutputFolder refuses "-" where -o names a folder.
func checkOutputFolder(ctx *urfave.Context) error {
	if ctx.String("output") == atomicfile.Stdout && !hasOutputFile(ctx.Command.Flags) {
		return usage("%s writes a folder, which cannot go to standard output", ctx.Command.Name)
	}
	return nil
}

// An output is a path that could be written when it was checked, or "" for none.
// Package atomicfile takes the path "-" for standard output.
type output string

// String names the output in a message.
func (o output) String() string {
	if o == atomicfile.Stdout {
		return "standard output"
	}
	return string(o)
}

// optionalOutput checks -o before any long work.
func (c call) optionalOutput() (output, error) {
	if !c.IsSet("output") {
		return "", nil
	}
	out := output(c.String("output"))
	if err := c.checkNotInput(out); err != nil {
		return "", err
	}
	return out, c.checkOutput(out, c.outputKind())
}

func (c call) requiredOutput() (output, error) {
	if !c.IsSet("output") {
		return "", usage("%s needs -o FILE", c.Command.Name)
	}
	return c.optionalOutput()
}

func (c call) checkNotInput(out output) error {
	inputs := c.Args().Slice()
	for _, flag := range []string{"setup", "keys", "roster", "counted"} {
		inputs = append(inputs, c.String(flag))
	}
	for _, input := range inputs {
		if out.isSameFile(input) {
			return usage("-o would overwrite the input %s", input)
		}
	}
	return nil
}

func (o output) isSameFile(path string) bool {
	a, errA := os.Stat(string(o))
	b, errB := os.Stat(path)
	return o != atomicfile.Stdout && errA == nil && errB == nil && os.SameFile(a, b)
}

// checkOutput fails unless a file of this kind can be written to out, and would destroy
// nothing there.
func (c call) checkOutput(out output, kind fileKind) error {
	if out == "" {
		return usage("a file to write needs a name")
	}
	if out == atomicfile.Stdout {
		return c.yieldStdout(kind)
	}
	if err := atomicfile.Check(string(out)); err != nil {
		return usage("cannot %v", err)
	}
	if c.Bool("force") {
		return nil
	}
	if home := c.homeHolding(string(out)); home != "" {
		return wouldOverwrite("%s is among the files of the home %s", out, home)
	}
	if out.holdsData() && !kind.describes(string(out)) {
		return wouldOverwrite("%s exists, and is not %s", out, kind.name)
	}
	return nil
}

// holdsData is false of an empty file, such as mktemp leaves, where nothing can be lost.
func (o output) holdsData() bool {
	info, err := os.Stat(string(o))
	return o != atomicfile.Stdout && err == nil && info.Size() > 0
}

func wouldOverwrite(format string, args ...any) error {
	message := fmt.Sprintf(format, args...) + "; choose another name, or write there anyway with --force"
	return &failure{Code: "would_overwrite", Message: message, status: statusUsage}
}

// yieldStdout leaves standard output to the file. The report goes to standard error.
func (c call) yieldStdout(kind fileKind) error {
	if c.Bool("json") {
		return usage("-o - and --json cannot both have standard output")
	}
	if kind.binary && isTerminal(os.Stdout) {
		return usage("%s is not text, so send standard output to a file or a pipe", kind.name)
	}
	c.stdout = c.stderr
	return nil
}

// A marshaler is a match, a proof or the like.
type marshaler interface {
	Marshal() ([]byte, error)
}

func (o output) write(file marshaler) error {
	if o == "" {
		return nil
	}
	text, err := file.Marshal()
	if err != nil {
		return err
	}
	return atomicfile.Write(string(o), text, 0o666)
}
