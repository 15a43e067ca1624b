package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v2"
)

// A line is a command line, sorted. The parser stops at the first argument, so
// flags must be moved ahead of the arguments before it sees them.
type line struct {
	path, flags, args []string
	err               error
}

func parseLine(commands []*urfave.Command, words []string) (l line) {
	valued := valuedFlags(commands)
	known := commonFlags()
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "--":
			l.args = append(l.args, words[i+1:]...)
			i = len(words)
		case word == "--version" && l.path == nil:
			l.path = []string{"version"}
			commands = nil
		case len(word) > 1 && word[0] == '-':
			if valued[strings.TrimLeft(word, "-")] {
				i++
				if i == len(words) {
					l.err = cmp.Or(l.err, usage("%s needs a value", word))
					break
				}
				word += "=" + words[i]
			}
			l.flags = append(l.flags, word)
		case word == "help" && len(commands) > 0:
			l.flags = append(l.flags, "--help")
		case len(commands) > 0:
			at := slices.IndexFunc(commands, func(c *urfave.Command) bool { return c.Name == word })
			if at < 0 {
				l.err = cmp.Or(l.err, usage("there is no command %.40q, only %s", word, names(commands)))
				commands = nil
				break
			}
			l.path = append(l.path, word)
			known = commands[at].Flags
			commands = commands[at].Subcommands
		default:
			l.args = append(l.args, word)
		}
	}
	wantsHelp := len(words) == 0 || slices.ContainsFunc(l.flags, func(f string) bool { return f == "-h" || strings.TrimLeft(f, "-") == "help" })
	switch {
	case wantsHelp:
		l.flags = []string{"--help"}
		l.args = nil
	case len(commands) > 0:
		l.err = cmp.Or(l.err, usage("name a command: %s", names(commands)))
	default:
		for _, word := range l.flags {
			l.err = cmp.Or(l.err, l.checkFlag(known, word))
		}
		l.err = cmp.Or(l.err, checkRepeats(known, l.flags))
	}
	return l
}

// checkFlag says what the parser would, with the flag spelt as it was typed.
func (l line) checkFlag(known []urfave.Flag, word string) error {
	typed, value, hasValue := strings.Cut(word, "=")
	flag := findFlag(known, typed)
	if flag == nil {
		return usage("%s has no flag %.40s; --help lists those that it has", strings.Join(l.path, " "), typed)
	}
	var wanted string
	var err error
	switch flag.(type) {
	case *urfave.IntFlag, *urfave.Int64Flag:
		wanted = "a whole number"
		_, err = strconv.ParseInt(value, 10, 64)
	case *urfave.DurationFlag:
		wanted = "a time such as 30s"
		_, err = time.ParseDuration(value)
	case *urfave.BoolFlag:
		wanted = "true, false or no value"
		_, err = strconv.ParseBool(value)
	}
	if hasValue && err != nil {
		return usage("%s needs %s, not %.40q", typed, wanted, value)
	}
	return nil
}

// findFlag returns the flag that has this name or alias, or nil.
func findFlag(known []urfave.Flag, typed string) urfave.Flag {
	for _, flag := range known {
		if slices.Contains(flag.Names(), strings.TrimLeft(typed, "-")) {
			return flag
		}
	}
	return nil
}

// checkRepeats refuses two values for a flag that holds one. The parser would keep
// the last, and drop the other without a word.
func checkRepeats(known []urfave.Flag, words []string) error {
	given := map[urfave.Flag]string{}
	for _, word := range words {
		typed, value, hasValue := strings.Cut(word, "=")
		if !hasValue {
			value = "true"
		}
		flag := findFlag(known, typed)
		if list, canTell := flag.(urfave.DocGenerationSliceFlag); canTell && list.IsSliceFlag() {
			continue
		}
		if earlier, isRepeated := given[flag]; isRepeated && earlier != value {
			return usage("%s takes one value, and was given both %.70q and %.70q", typed, earlier, value)
		}
		given[flag] = value
	}
	return nil
}

func (l line) canonical() []string {
	if len(l.args) == 0 {
		return slices.Concat(l.path, l.flags)
	}
	return slices.Concat(l.path, l.flags, []string{"--"}, l.args)
}

// wantsJSON is known before parsing, so that a usage error can be JSON too.
func (l line) wantsJSON() (wanted bool) {
	for _, flag := range l.flags {
		if name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "="); name == "json" {
			wanted, _ = strconv.ParseBool(cmp.Or(value, "true"))
		}
	}
	return wanted
}

// valuedFlags returns the names of all flags that take a value. A name means the
// same in every command.
func valuedFlags(commands []*urfave.Command) map[string]bool {
	valued := map[string]bool{}
	for queue := slices.Clone(commands); len(queue) > 0; queue = append(queue[1:], queue[0].Subcommands...) {
		for _, flag := range queue[0].Flags {
			_, isSwitch := flag.(*urfave.BoolFlag)
			for _, name := range flag.Names() {
				valued[name] = !isSwitch
			}
		}
	}
	return valued
}

func names(commands []*urfave.Command) string {
	var list []string
	for _, c := range commands {
		list = append(list, c.Name)
	}
	return strings.Join(list, ", ")
}
