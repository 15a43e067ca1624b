package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/dustin/go-humanize/english"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
)

func (p *program) link() *urfave.Command {
	return p.command(command{
		name:    "link",
		summary: "put the proofs of a turn's phases, or of a game's turns, in one file, and prove nothing again",
		args:    []string{"PROOF…"},
		example: "link turn1.json turn2.json -o game.json",
		flags:   []urfave.Flag{outputFlag("write the proof to `FILE`"), keysFlag()},
		run:     link,
	})
}

func link(c call) error {
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	verifier, err := c.verifier()
	if err != nil {
		return err
	}
	proofs := make([]*aggregator.Proof, c.NArg())
	for i, path := range c.Args().Slice() {
		proofs[i], err = readFile(path, aggregator.ReadProof)
		if err != nil {
			return err
		}
	}
	linked, err := verifier.Link(proofs...)
	if errors.Is(err, aggregator.ErrLink) {
		if _, mergeErr := verifier.PlanMerge(proofs...); mergeErr == nil {
			return fmt.Errorf(`%w; "merge" can make one proof of them`, err)
		}
	}
	if err != nil {
		return err
	}
	if err := out.write(linked); err != nil {
		return err
	}
	result := verdict{Valid: true, Level: linked.Claim.Level(), Matches: linked.Claim.Summaries()}
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "Linked %s into one of level %s, and wrote it to %s.\n",
			english.Plural(len(proofs), "proof", "proofs"), result.Level, out)
	})
}
