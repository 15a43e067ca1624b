package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	urfave "github.com/urfave/cli/v2"
)

// A commandLine is the words that were typed, sorted into the command, its flags and its arguments.
//
// urfave/cli v2 cannot be made to do this. It gives each command's words to the standard flag package,
// with no hook before, and that takes every flag after the first argument for another argument. It also
// keeps the last of two values in silence, and its errors lose the flag as it was typed. So the line is
// sorted and checked here, and urfave/cli is given only a correct line, with its flags first.
type commandLine struct {
	// path names the command, such as "match" and "new".
	path  []string
	flags []typedFlag
	args  []string
	// err is the first thing that is wrong with the line.
	err error

	// subcommands are those of which the line has yet to name one, and known are the command's flags.
	subcommands []*urfave.Command
	known       []urfave.Flag
}

// A typedFlag is one flag on a command line.
type typedFlag struct {
	// spelling is the name as it was typed, with its dashes.
	spelling string
	value    string
	hasValue bool
}

var helpFlag = typedFlag{spelling: "--help"}

func (f typedFlag) name() string { return strings.TrimLeft(f.spelling, "-") }

func (f typedFlag) asksForHelp() bool {
	return !f.hasValue && (f.spelling == "-h" || f.name() == "help")
}

// String returns the flag and its value as one word.
func (f typedFlag) String() string {
	if f.hasValue {
		return f.spelling + "=" + f.value
	}
	return f.spelling
}

// parseCommandLine sorts and checks the words after the program's name.
func parseCommandLine(commands []*urfave.Command, words []string) *commandLine {
	line := sortWords(commands, words)
	switch {
	case len(words) == 0 || slices.ContainsFunc(line.flags, typedFlag.asksForHelp):
		line.flags = []typedFlag{helpFlag}
		line.args = nil
	case len(line.subcommands) > 0:
		line.refuse(usage("name a command: %s", commandNames(line.subcommands)))
	default:
		line.refuse(line.checkFlags())
	}
	return line
}

func sortWords(commands []*urfave.Command, words []string) *commandLine {
	line := &commandLine{subcommands: commands, known: commonFlags()}
	takesValue := flagsTakingValues(commands)
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		switch {
		case word == "--":
			line.args = append(line.args, words...)
			return line
		case word == "--version" && line.path == nil:
			line.path = []string{"version"}
			line.subcommands = nil
		case takesValue.has(word):
			if len(words) == 0 {
				line.refuse(usage("%s needs a value", word))
				return line
			}
			line.flags = append(line.flags, typedFlag{spelling: word, value: words[0], hasValue: true})
			words = words[1:]
		case isFlag(word):
			spelling, value, hasValue := strings.Cut(word, "=")
			line.flags = append(line.flags, typedFlag{spelling: spelling, value: value, hasValue: hasValue})
		case len(line.subcommands) == 0:
			line.args = append(line.args, word)
		case word == "help":
			line.flags = append(line.flags, helpFlag)
		default:
			line.chooseCommand(word)
		}
	}
	return line
}

// isFlag is false of a lone "-", which names standard output.
func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func (l *commandLine) chooseCommand(name string) {
	for _, command := range l.subcommands {
		if command.Name == name {
			l.path = append(l.path, name)
			l.known = command.Flags
			l.subcommands = command.Subcommands
			return
		}
	}
	l.refuse(usage("there is no command %.40q, only %s", name, commandNames(l.subcommands)))
	l.subcommands = nil
}

// refuse keeps an error, unless the line already has one.
func (l *commandLine) refuse(err error) {
	if l.err == nil {
		l.err = err
	}
}

// words returns the line in the order that urfave/cli needs.
func (l *commandLine) words() []string {
	words := slices.Clone(l.path)
	for _, flag := range l.flags {
		words = append(words, flag.String())
	}
	if len(l.args) == 0 {
		return words
	}
	return slices.Concat(words, []string{"--"}, l.args)
}

// wantsJSON works on a wrong line too, so that a usage error can be JSON.
func (l *commandLine) wantsJSON() bool {
	wanted := false
	for _, flag := range l.flags {
		if flag.name() == "json" {
			wanted, _ = strconv.ParseBool(cmp.Or(flag.value, "true"))
		}
	}
	return wanted
}

// flagNames is a set of flags' names, without their dashes.
type flagNames map[string]bool

func (names flagNames) has(word string) bool {
	return isFlag(word) && names[strings.TrimLeft(word, "-")]
}

// flagsTakingValues looks through every command, because a flag may be typed before its command is.
// A name must therefore take a value in all commands or in none.
func flagsTakingValues(commands []*urfave.Command) flagNames {
	takesValue := flagNames{}
	queue := slices.Clone(commands)
	for len(queue) > 0 {
		command := queue[0]
		queue = append(queue[1:], command.Subcommands...)
		for _, flag := range command.Flags {
			_, isSwitch := flag.(*urfave.BoolFlag)
			for _, name := range flag.Names() {
				takesValue[name] = !isSwitch
			}
		}
	}
	return takesValue
}

func commandNames(commands []*urfave.Command) string {
	var names []string
	for _, command := range commands {
		names = append(names, command.Name)
	}
	return strings.Join(names, ", ")
}
