package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
)

func skipInvalidFlag() urfave.Flag {
	return &urfave.BoolFlag{Name: "skip-invalid", Usage: "leave out bad files, and do not stop for them"}
}

// A badFile is one input that cannot be used.
type badFile struct {
	File string `json:"file"`
	*failure
}

// inputs are the good ones of a job's many files: what each holds, and its path.
type inputs[T any] struct {
	values []T
	paths  []string
}

// readInputs checks every file and folder that a job's arguments name, and notes those that it may skip.
func readInputs[T any](j *job, admit func(io.Reader) (T, error)) (inputs[T], error) {
	return readInputsAt(j, j.Args().Slice(), admit)
}

// readInputsAt is like readInputs for some of the arguments.
func readInputsAt[T any](j *job, args []string, admit func(io.Reader) (T, error)) (inputs[T], error) {
	paths, err := j.expandPaths(args, j.out)
	if err != nil {
		return inputs[T]{}, err
	}
	type reading struct {
		value T
		err   error
	}
	readings := inParallel(paths, func(path string) reading {
		value, err := readFile(path, admit)
		return reading{value, err}
	})
	var good inputs[T]
	for i, read := range readings {
		if read.err != nil {
			j.skipped = append(j.skipped, badFile{File: printable(paths[i]), failure: classify(read.err)})
			continue
		}
		good.values = append(good.values, read.value)
		good.paths = append(good.paths, paths[i])
	}
	return good, j.judgeInputs(j.skipped, len(paths))
}

// blame puts the names of the files before an error, if it is a conflict between them.
func (in inputs[T]) blame(err error) error {
	conflict, isConflict := errors.AsType[*aggregator.Conflict](err)
	switch {
	case !isConflict:
		return err
	case conflict.First == conflict.Second:
		return about(in.paths[conflict.First], err)
	}
	return about(in.paths[conflict.First]+" and "+in.paths[conflict.Second], err)
}

// judgeInputs names each bad file, and fails unless they may all be left out. One
// that only this machine cannot check may be good, so it is never left out.
func (c call) judgeInputs(bad []badFile, total int) error {
	if len(bad) == 0 {
		return nil
	}
	for _, file := range bad {
		c.notice("%s [%s]", file.Message, file.Code)
	}
	unchecked := slices.IndexFunc(bad, func(f badFile) bool { return f.status == statusMachine })
	canSkip := unchecked < 0 && len(bad) < total
	if canSkip && c.Bool("skip-invalid") {
		return nil
	}

	// The command takes the code and status of the first unchecked file, or else of the first.
	f := *bad[max(unchecked, 0)].failure
	f.Files = bad
	f.Message = fmt.Sprintf("nothing was proved, as %d of %s cannot be used",
		len(bad), english.Plural(total, "file", "files"))
	if canSkip {
		f.Message += "; --skip-invalid leaves those out"
	}
	return &f
}
