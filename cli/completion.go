package cli

import (
	"fmt"
	"io"
	"strings"

	urfave "github.com/urfave/cli/v2"
)

// Each script runs the program itself, and gives it the line up to the cursor in the hidden flag --line.
// If the program offers nothing, the shell offers files.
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
		name:    "completion",
		summary: "print the script that completes commands in bash, zsh or fish",
		args:    []string{"SHELL"},
		example: "completion bash >> ~/.bashrc",
		flags:   []urfave.Flag{&urfave.StringFlag{Name: "line", Hidden: true}},
		run:     complete,
	})
}

func complete(c call) error {
	shell := c.Args().First()
	script, ok := completionScripts[shell]
	if !ok {
		return usage("there is no completion for %.40q, only for bash, zsh and fish", shell)
	}
	text := strings.ReplaceAll(script, "PROGRAM", c.App.Name)
	if c.IsSet("line") {
		text = completions(c.App.Commands, c.String("line"))
	}
	return report(c, map[string]string{"script": text}, func(w io.Writer) { fmt.Fprint(w, text) })
}

// completions returns a line for each command or flag that the word at the cursor could be.
func completions(commands []*urfave.Command, typed string) string {
	before, current := splitAtCursor(typed)
	if len(before) == 0 {
		return "" // The cursor is in the program's name.
	}
	if flagsTakingValues(commands).has(before[len(before)-1]) {
		return "" // The cursor is in a flag's value.
	}
	subcommands, flags := choicesAfter(commands, sortWords(commands, before[1:]).path)
	var candidates []string
	for _, command := range subcommands {
		candidates = append(candidates, command.Name)
	}
	if strings.HasPrefix(current, "-") {
		for _, flag := range flags {
			candidates = append(candidates, "--"+flag.Names()[0])
		}
	}
	var lines strings.Builder
	for _, candidate := range candidates {
		if strings.HasPrefix(candidate, current) {
			fmt.Fprintln(&lines, candidate)
		}
	}
	return lines.String()
}

// splitAtCursor returns the finished words of a line, and the one being typed, which is empty after a space.
func splitAtCursor(typed string) (before []string, current string) {
	const cursor = "\x00"
	words := strings.Fields(typed + cursor)
	last := len(words) - 1
	return words[:last], strings.TrimSuffix(words[last], cursor)
}

// choicesAfter returns the commands and flags that may follow the names in path.
func choicesAfter(commands []*urfave.Command, path []string) ([]*urfave.Command, []urfave.Flag) {
	command := &urfave.Command{Subcommands: commands}
	for _, name := range path {
		command = command.Command(name)
	}
	if len(command.Subcommands) > 0 {
		return command.Subcommands, commonFlags()
	}
	return nil, command.Flags
}
