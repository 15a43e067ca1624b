package cli

import (
	"io"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
)

func (p *program) tournament() *urfave.Command {
	return group("tournament", "prove many matches at once, and rank their players",
		p.command(command{
			name:    "prove",
			summary: "prove match files, and the JSON files in folders, in one file; game proofs are carried along",
			proves:  true,
			args:    []string{"MATCH…"},
			example: "tournament prove matches/ -o cup.json",
			flags:   append(provingFlags(), skipInvalidFlag()),
			run:     proveTournament,
		}),
		p.standings(),
	)
}

func proveTournament(c call) error {
	job, err := c.newJob()
	if err != nil {
		return err
	}
	verifier := job.ownVerifier()
	files, err := readInputs(job, func(r io.Reader) (*aggregator.Plan, error) {
		plan, err := verifier.Admit(r)
		return plan, adviseOnLevel(err, mergeTheRest)
	})
	if err != nil {
		return err
	}
	plan, err := aggregator.Tournament(files.values)
	if err != nil {
		return files.blame(err)
	}
	return job.run(plan)
}
