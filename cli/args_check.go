package cli

import (
	"slices"
	"strconv"
	"strings"
	"time"

	urfave "github.com/urfave/cli/v2"
)

// checkFlags fails on a flag that the command lacks, a value of the wrong type, or two values for one flag.
func (l *commandLine) checkFlags() error {
	for _, typed := range l.flags {
		flag := l.findFlag(typed)
		if flag == nil {
			command := strings.Join(l.path, " ")
			return usage("%s has no flag %.40s; --help lists those that it has", command, typed.spelling)
		}
		if err := typed.checkValue(flag); err != nil {
			return err
		}
	}
	return l.checkRepeats()
}

// findFlag returns the command's flag that has this name or alias, or nil.
func (l *commandLine) findFlag(typed typedFlag) urfave.Flag {
	for _, flag := range l.known {
		if slices.Contains(flag.Names(), typed.name()) {
			return flag
		}
	}
	return nil
}

func (f typedFlag) checkValue(flag urfave.Flag) error {
	if !f.hasValue {
		return nil
	}
	var wanted string
	var err error
	switch flag.(type) {
	case *urfave.IntFlag, *urfave.Int64Flag:
		wanted = "a whole number"
		_, err = strconv.ParseInt(f.value, 10, 64)
	case *urfave.DurationFlag:
		wanted = "a time such as 30s"
		_, err = time.ParseDuration(f.value)
	case *urfave.BoolFlag:
		wanted = "true, false or no value"
		_, err = strconv.ParseBool(f.value)
	}
	if err != nil {
		return usage("%s needs %s, not %.40q", f.spelling, wanted, f.value)
	}
	return nil
}

// checkRepeats refuses two different values for a flag that holds one.
func (l *commandLine) checkRepeats() error {
	given := map[urfave.Flag]string{}
	for _, typed := range l.flags {
		flag := l.findFlag(typed)
		if takesManyValues(flag) {
			continue
		}
		value := "true"
		if typed.hasValue {
			value = typed.value
		}
		if earlier, isRepeated := given[flag]; isRepeated && earlier != value {
			return usage("%s takes one value, and was given both %.70q and %.70q", typed.spelling, earlier, value)
		}
		given[flag] = value
	}
	return nil
}

func takesManyValues(flag urfave.Flag) bool {
	list, canTell := flag.(urfave.DocGenerationSliceFlag)
	return canTell && list.IsSliceFlag()
}
