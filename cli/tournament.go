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
	return group("tournament", "prove many matches at once, and rank their players",
		p.command(command{
			name: "prove", summary: "prove match files, and the JSON files in folders, in one proof; game proofs are carried along",
			proves: true,
			args:   []string{"MATCH…"}, example: "tournament prove matches/ -o cup.json",
			flags: append(provingFlags(), &urfave.BoolFlag{Name: "skip-invalid", Usage: "leave out bad files, and do not stop for them"}),
			run:   proveTournament,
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
	type input struct {
		path string
		plan *aggregator.Plan
		err  error
	}
	var plans []*aggregator.Plan
	var sources []string
	for _, in := range inParallel(paths, func(path string) input {
		plan, err := readFile(path, verifier.Admit)
		return input{path, plan, err}
	}) {
		if in.err == nil {
			plans = append(plans, in.plan)
			sources = append(sources, in.path)
		} else {
			job.skipped = append(job.skipped, badFile{printable(in.path), classify(in.err)})
		}
	}
	if err := c.judgeInputs(job.skipped, len(paths)); err != nil {
		return err
	}
	plan, err := aggregator.Tournament(plans)
	if conflict, ok := errors.AsType[*aggregator.Conflict](err); ok {
		return about(sources[conflict.First]+" and "+sources[conflict.Second], err)
	} else if err != nil {
		return err
	}
	return job.run(plan)
}

// judgeInputs names each bad file, and fails unless they may all be left out. One
// that only this machine cannot check may be good, so it is never left out.
func (c call) judgeInputs(bad []badFile, total int) error {
	for _, file := range bad {
		c.notice("%s [%s]", file.Message, file.Code)
	}
	fatal := slices.IndexFunc(bad, func(f badFile) bool { return f.status == statusMachine })
	if len(bad) == 0 || c.Bool("skip-invalid") && fatal < 0 && len(bad) < total {
		return nil
	}
	f := *bad[max(fatal, 0)].failure
	f.Message = fmt.Sprintf("nothing was proved, as %d of %s cannot be used", len(bad), english.Plural(total, "file", ""))
	f.Files = bad
	if fatal < 0 && len(bad) < total {
		f.Message += "; --skip-invalid leaves those out"
	}
	return &f
}
