package cli

import (
	"bytes"
	"io"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

func (p *program) merge() *urfave.Command {
	flags := []urfave.Flag{
		outputFlag("also write the proof to `FILE`"),
		skipInvalidFlag(),
		dryRunFlag(),
		&urfave.StringFlag{Name: "max-memory", Usage: "stay within `SIZE`, such as 3GB, or else do not start"},
	}
	return p.command(command{
		name:    "merge",
		summary: "make one Groth16 proof of any proofs, or folders of them, and store it; an interrupted run resumes",
		proves:  true,
		args:    []string{"PROOF…"},
		example: "merge turn1.json turn2.json -o game.json",
		flags:   append(flags, executorFlags()...),
		run:     merge,
	})
}

func merge(c call) error {
	job, err := c.newJob()
	if err != nil {
		return err
	}
	job.isMerge = true
	verifier := job.ownVerifier()
	// Planning would stop at the first bad proof. Each is verified here, so that all are named.
	files, err := readInputs(job, func(r io.Reader) (*aggregator.Proof, error) { return admitProof(verifier, r) })
	if err != nil {
		return err
	}
	plan, err := verifier.PlanMerge(files.values...)
	if err != nil {
		return files.blame(err)
	}
	return job.run(plan)
}

// admitProof reads and verifies a proof of any level.
func admitProof(verifier aggregator.Verifier, r io.Reader) (*aggregator.Proof, error) {
	var text bytes.Buffer
	proof, err := aggregator.ReadProof(io.TeeReader(r, &text))
	if err != nil {
		if _, matchErr := game.ReadMatch(&text); matchErr == nil {
			return nil, jsonfile.Malformed(`it is a match, of which "prove" makes a proof`)
		}
		return nil, err
	}
	level := aggregator.LevelSpan // Any proof of one match fills this.
	if len(proof.Claim.Matches) > 1 {
		level = aggregator.LevelTournament
	}
	err = verifier.VerifyLevel(proof, level)
	return proof, explainMissingLift(verifier, proof, err)
}
