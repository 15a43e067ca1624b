package cli

import (
	"errors"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
)

func (p *program) prove() *urfave.Command {
	return p.command(command{
		name:    "prove",
		summary: "prove a match, or a part of it, and store the proof; an interrupted run resumes",
		proves:  true,
		args:    []string{"MATCH"},
		example: "prove match.json -o proof.json",
		flags: append(provingFlags(),
			numberFlag("action", "prove only action `I`"),
			numberFlag("turn", "prove only turn `T`"),
			&urfave.StringFlag{Name: "phase", Usage: "with --turn, prove only its phase `NAME`"},
			&urfave.BoolFlag{
				Name:  "tree",
				Usage: "prove each phase, each turn from its phases and the game from its turns, and store them all",
			},
		),
		run: prove,
	})
}

func provingFlags() []urfave.Flag {
	flags := []urfave.Flag{
		outputFlag("also write the proof to `FILE`"),
		&urfave.BoolFlag{
			Name:        "pack",
			Usage:       "prove many actions at once, or with --pack=false never",
			DefaultText: "for tournaments and very long matches",
		},
		&urfave.BoolFlag{Name: "merge", Usage: "end in one Groth16 proof, however many folds it takes"},
		dryRunFlag(),
		memoryFlag(),
	}
	return append(flags, executorFlags()...)
}

func dryRunFlag() urfave.Flag {
	return &urfave.BoolFlag{Name: "dry-run", Usage: "show the keys, memory and disk that it needs, and prove nothing"}
}

func memoryFlag() urfave.Flag {
	return &urfave.StringFlag{Name: "max-memory", Usage: "use narrower folds to stay within `SIZE`, such as 2GB"}
}

func prove(c call) error {
	action, badAction := c.positive("action")
	turn, badTurn := c.positive("turn")
	job, badJob := c.newJob()
	if err := errors.Join(badAction, badTurn, badJob); err != nil {
		return err
	}
	switch {
	case c.IsSet("phase") && c.String("phase") == "":
		return usage("--phase needs a name")
	case c.Bool("tree") && c.Bool("pack"):
		return usage("--tree does not go with --pack, as a pack may run across phases and turns")
	case c.Bool("tree") && c.IsSet("action"):
		return usage("--tree does not go with --action, as one action has no phases or turns")
	}
	path := c.Args().First()
	match, err := readFile(path, readMatch)
	if err != nil {
		return err
	}
	if !c.IsSet("temporal") && !c.Bool("dry-run") {
		// An executor that is there from the start can load keys during the replay.
		useLocalExecutor(&job.pipeline)
	}
	selection := aggregator.Selection{Action: action, Turn: turn, Phase: c.String("phase")}
	plan, err := job.pipeline.NewPlan(c.Context.Context, c.games, match, selection)
	if err != nil {
		return about(path, err)
	}
	return job.run(plan)
}
