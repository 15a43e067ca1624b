package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
)

func (p *program) tournament() *urfave.Command {
	skipInvalid := &urfave.BoolFlag{Name: "skip-invalid", Usage: "leave out bad files, and do not stop for them"}
	return group("tournament", "prove many matches at once, and rank their players",
		p.command(command{
			name:    "prove",
			summary: "prove match files, and the JSON files in folders, in one proof; game proofs are carried along",
			proves:  true,
			args:    []string{"MATCH…"},
			example: "tournament prove matches/ -o cup.json",
			flags:   append(provingFlags(), skipInvalid),
			run:     proveTournament,
		}),
		p.standings(),
	)
}

// A badFile is one input that cannot be used.
type badFile struct {
	File string `json:"file"`
	*failure
}

func proveTournament(c call) error {
	job, err := c.newJob()
	if err != nil {
		return err
	}
	paths, err := c.expandFolders(job.out)
	if err != nil {
		return err
	}
	verifier := aggregator.Verifier{Games: c.games, Keys: job.pipeline.Keys.Verifier()}
	files := readTournamentFiles(verifier, paths)
	if err := c.judgeInputs(files.bad, len(paths)); err != nil {
		return err
	}
	job.skipped = files.bad
	plan, err := aggregator.Tournament(files.plans)
	if conflict, ok := errors.AsType[*aggregator.Conflict](err); ok {
		return about(files.paths[conflict.First]+" and "+files.paths[conflict.Second], err)
	}
	if err != nil {
		return err
	}
	return job.run(plan)
}

// tournamentFiles are the inputs of a tournament: the plan and the path of each good one, and the rest.
type tournamentFiles struct {
	plans []*aggregator.Plan
	paths []string
	bad   []badFile
}

func readTournamentFiles(verifier aggregator.Verifier, paths []string) tournamentFiles {
	type reading struct {
		plan *aggregator.Plan
		err  error
	}
	readings := inParallel(paths, func(path string) reading {
		plan, err := readFile(path, verifier.Admit)
		return reading{plan, err}
	})
	var files tournamentFiles
	for i, read := range readings {
		if read.err != nil {
			files.bad = append(files.bad, badFile{File: printable(paths[i]), failure: classify(read.err)})
			continue
		}
		files.plans = append(files.plans, read.plan)
		files.paths = append(files.paths, paths[i])
	}
	return files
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
