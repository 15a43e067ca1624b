package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/cli/internal/detect"
	"github.com/turnfold/turnfold/internal/atomicfile"
)

// outputFlag returns -o. It names a file if usage calls its value `FILE`, and otherwise a folder.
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
	force := &urfave.BoolFlag{
		Name:  "force",
		Usage: "replace even a file of another kind, a match in play, or a part of a home",
	}
	return append(flags, force)
}

// checkOutputFolder refuses "-" where -o names a folder.
func checkOutputFolder(ctx *urfave.Context) error {
	if ctx.String("output") == atomicfile.Stdout && !hasOutputFile(ctx.Command.Flags) {
		return usage("%s writes a folder, which cannot go to standard output", ctx.Command.Name)
	}
	return nil
}

// An output is a path that could be written when it was checked. The path "-" is standard output.
type output string

// noOutput is the output of a command that was given no -o. To write to it does nothing.
const noOutput output = ""

// outputPermissions are those of a new file, before the umask.
const outputPermissions = 0o666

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
		return noOutput, nil
	}
	out := output(c.String("output"))
	if err := c.checkNotInput(out); err != nil {
		return noOutput, err
	}
	if err := c.checkOutput(out, c.outputKind()); err != nil {
		return noOutput, err
	}
	return out, nil
}

func (c call) requiredOutput() (output, error) {
	if !c.IsSet("output") {
		return noOutput, usage("%s needs -o FILE", c.Command.Name)
	}
	return c.optionalOutput()
}

// inputFlags are the flags, of any command, that name a file to read.
var inputFlags = []string{"setup", "keys", "roster", "counted"}

func (c call) checkNotInput(out output) error {
	inputs := c.Args().Slice()
	for _, flag := range inputFlags {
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
	return o != atomicfile.Stdout && detect.SameFile(string(o), path)
}

// checkOutput fails unless a file of this kind can be written to out, and would destroy
// nothing there.
func (c call) checkOutput(out output, kind fileKind) error {
	if out == noOutput {
		return usage("a file to write needs a name")
	}
	if out == atomicfile.Stdout {
		return c.reserveStdout(kind)
	}
	if err := atomicfile.Check(string(out)); err != nil {
		return usage("cannot %v", err)
	}
	if c.Bool("force") {
		return nil
	}
	if home := detect.HomeHolding(string(out), c.home()); home != "" {
		return wouldOverwrite("%s is among the files of the home %s", out, home)
	}
	if out.holdsData() && !kind.describes(string(out)) {
		return wouldOverwrite("%s exists, and is not %s", out, kind.name)
	}
	return nil
}

// holdsData is false of an empty file, such as mktemp leaves, where nothing can be lost.
func (o output) holdsData() bool {
	if o == atomicfile.Stdout {
		return false
	}
	info, err := os.Stat(string(o))
	return err == nil && info.Size() > 0
}

func wouldOverwrite(format string, args ...any) error {
	message := fmt.Sprintf(format, args...) + "; choose another name, or write there anyway with --force"
	return &failure{Code: "would_overwrite", Message: message, status: statusUsage}
}

// reserveStdout leaves standard output to the file, and sends the command's report to standard error.
func (c call) reserveStdout(kind fileKind) error {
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
	if o == noOutput {
		return nil
	}
	text, err := file.Marshal()
	if err != nil {
		return err
	}
	return o.writeBytes(text)
}

func (o output) writeBytes(text []byte) error {
	if o == noOutput {
		return nil
	}
	return atomicfile.Write(string(o), text, outputPermissions)
}
