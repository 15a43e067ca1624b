package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/keys"
)

func (p *program) version() *urfave.Command {
	return p.command(command{name: "version", summary: "show this program's version, as --version does", example: "version", run: showVersion})
}

func showVersion(c call) error {
	kernel, err := keys.ChooseKernel(c.String("kernel"))
	if err != nil {
		return err
	}
	result := struct {
		Version string         `json:"version"`
		Go      string         `json:"go"`
		Kernel  string         `json:"kernel"`
		Kernels []string       `json:"kernels"`
		Games   map[string]int `json:"games"`
	}{"unknown", runtime.Version(), kernel, keys.Kernels(), map[string]int{}}
	if info, ok := debug.ReadBuildInfo(); ok {
		result.Version = cmp.Or(info.Main.Version, result.Version)
	}
	for _, g := range c.games {
		result.Games[g.Name] = max(g.Version, result.Games[g.Name])
	}
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "%s %s, built with %s\n", c.App.Name, result.Version, result.Go)
		fmt.Fprintf(w, "  kernel %s, of %s\n", result.Kernel, strings.Join(result.Kernels, ", "))
		for _, g := range c.games {
			fmt.Fprintf(w, "  %s, rules version %d\n", g.Name, g.Version)
		}
	})
}

// Each script asks the program itself, with the line up to the cursor. Where that
// offers nothing, the shell offers files.
var completionScripts = map[string]string{
	"bash": `_turnfold() { COMPREPLY=($("$1" completion bash --line "${COMP_LINE:0:COMP_POINT}")); }
complete -o default -F _turnfold PROGRAM
`,
	"zsh": `_turnfold() { compadd -- $("$words[1]" completion zsh --line "$LBUFFER") || _files }
compdef _turnfold PROGRAM
`,
	"fish": "complete -c PROGRAM -a '(PROGRAM completion fish --line (commandline -cp))'\n",
}

func (p *program) completion() *urfave.Command {
	return p.command(command{
		name: "completion", summary: "print the script that completes commands in bash, zsh or fish",
		args: []string{"SHELL"}, example: "completion bash >> ~/.bashrc",
		flags: []urfave.Flag{&urfave.StringFlag{Name: "line", Hidden: true}},
		run:   complete,
	})
}

func complete(c call) error {
	script, ok := completionScripts[c.Args().First()]
	if !ok {
		return usage("there is no completion for %.40q, only for bash, zsh and fish", c.Args().First())
	}
	script = strings.ReplaceAll(script, "PROGRAM", c.App.Name)
	if c.IsSet("line") {
		script = strings.Join(completions(c.App.Commands, c.String("line")), "")
	}
	return report(c, map[string]string{"script": script}, func(w io.Writer) { fmt.Fprint(w, script) })
}

// completions returns a line for each command or flag that the last word could be.
func completions(commands []*urfave.Command, typed string) (lines []string) {
	words := strings.Fields(typed + "\x00") // so that there is always a last word
	if len(words) < 2 {
		return nil
	}
	last := strings.TrimSuffix(words[len(words)-1], "\x00")
	before := parseLine(commands, words[1:len(words)-1])
	flags := commonFlags()
	if valuedFlags(commands)[strings.TrimLeft(words[len(words)-2], "-")] && words[len(words)-2][0] == '-' {
		return nil
	}
	for _, name := range before.path {
		command := commands[slices.IndexFunc(commands, func(c *urfave.Command) bool { return c.Name == name })]
		commands = command.Subcommands
		if len(commands) == 0 {
			flags = command.Flags
		}
	}
	offer := func(word string) {
		if strings.HasPrefix(word, last) {
			lines = append(lines, word+"\n")
		}
	}
	for _, command := range commands {
		offer(command.Name)
	}
	if strings.HasPrefix(last, "-") {
		for _, flag := range flags {
			offer("--" + flag.Names()[0])
		}
	}
	return lines
}
