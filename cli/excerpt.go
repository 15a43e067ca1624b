package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/dustin/go-humanize/english"
	"github.com/go-json-experiment/json/jsontext"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

func (p *program) excerpt() *urfave.Command {
	return group("excerpt", "show one item of a proved match, such as a ticket, without the match file",
		p.command(command{
			name:    "new",
			summary: "write the excerpt of one item of a finished match",
			args:    []string{"MATCH", "NUMBER"},
			example: "excerpt new match.json 17 -o excerpt.json",
			flags:   []urfave.Flag{outputFlag("write the excerpt to `FILE`")},
			run:     newExcerpt,
		}),
		p.command(command{
			name:    "all",
			summary: "write the excerpt of every item of a finished match",
			args:    []string{"MATCH", "FOLDER"},
			example: "excerpt all match.json excerpts",
			run:     allExcerpts,
		}),
		p.command(command{
			name:    "check",
			summary: "verify a proof, and show the item that an excerpt of its last board holds",
			args:    []string{"PROOF", "EXCERPT"},
			example: "excerpt check proof.json excerpt.json --owner ada",
			flags: []urfave.Flag{
				keysFlag(),
				&urfave.StringFlag{Name: "owner", Usage: "also require that the item is `KEY`'s"},
			},
			run: checkExcerpt,
		}),
	)
}

// lastPosition replays the command's first argument, which must have ended. The excerpt of any
// earlier board would fit no proof of the whole match.
func (c call) lastPosition() (*game.Position, error) {
	path := c.Args().First()
	match, err := readFile(path, readMatch)
	if err != nil {
		return nil, err
	}
	verifier, err := c.verifier()
	if err != nil {
		return nil, err
	}
	end, err := match.Replay(c.games, verifier.Keys, nil)
	if err == nil && !end.Outcome().Finished {
		err = &failure{Code: "unfinished", Message: "the match has not ended", status: statusUsage}
	}
	return end, about(path, err)
}

// writtenExcerpts are the result of "excerpt new" and "excerpt all".
type writtenExcerpts struct {
	Match game.Digest `json:"match"`
	Files []string    `json:"files"`
}

func newExcerpt(c call) error {
	number, err := strconv.Atoi(c.Args().Get(1))
	if err != nil {
		return usage("NUMBER must be a whole number, not %.40q", c.Args().Get(1))
	}
	out, err := c.requiredOutput()
	if err != nil {
		return err
	}
	end, err := c.lastPosition()
	if err != nil {
		return err
	}
	excerpt, err := end.Excerpt(number)
	if err != nil {
		return err
	}
	if err := out.write(excerpt); err != nil {
		return err
	}
	return report(c, writtenExcerpts{Match: end.Match(), Files: []string{string(out)}}, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote the excerpt of number %d to %s.\n", number, printable(out.String()))
	})
}

func allExcerpts(c call) error {
	folder := c.Args().Get(1)
	end, err := c.lastPosition()
	if err != nil {
		return err
	}
	if _, err := end.Excerpt(1); err != nil {
		return err
	}
	if err := c.makeFolder(folder); err != nil {
		return err
	}
	result := writtenExcerpts{Match: end.Match()}
	for number := 1; ; number++ {
		excerpt, err := end.Excerpt(number)
		if errors.Is(err, game.ErrNoItem) {
			break
		}
		if err != nil {
			return err
		}
		path, err := c.writeNumbered(folder, end.Match(), number, excerptKind, excerpt)
		if err != nil {
			return err
		}
		result.Files = append(result.Files, path)
	}
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "Wrote %s in %s.\n", english.Plural(len(result.Files), "excerpt", ""), printable(folder))
	})
}

// A checkedExcerpt is the result of "excerpt check".
type checkedExcerpt struct {
	Valid  bool               `json:"valid"`
	Match  aggregator.Summary `json:"match"`
	Number int                `json:"number"`
	Owner  action.PublicKey   `json:"owner,omitzero"`
	Item   jsontext.Value     `json:"item"`
}

func checkExcerpt(c call) error {
	owner, err := c.playerKey("owner")
	if err != nil {
		return err
	}
	path := c.Args().Get(1)
	excerpt, err := readFile(path, game.ReadExcerpt)
	if err != nil {
		return err
	}
	claim, err := c.provedEnding(c.Args().First(), excerpt.Match)
	if err != nil {
		return err
	}
	g, err := c.games.Find(claim.Setup.Game, claim.Setup.RulesVersion)
	if err != nil {
		return err
	}
	item, err := excerpt.Check(g, claim.To)
	if err != nil {
		return about(path, err)
	}
	if owner != nil && *owner != item.Owner {
		return fmt.Errorf("%w: number %d does not belong to %s", standings.ErrNotShown, excerpt.Item, owner)
	}

	result := checkedExcerpt{
		Valid: true, Match: claim.Summary, Number: excerpt.Item, Owner: item.Owner, Item: item.View,
	}
	return report(c, result, func(w io.Writer) {
		names := c.playerNames()
		fmt.Fprintln(w, "The proof is valid, and the excerpt is of its last board.")
		names.describeClaim(w, claim.Summary)
		if item.Owner != (action.PublicKey{}) {
			names.listParty(w, "owner", item.Owner)
		}
		fmt.Fprint(w, item.Text)
	})
}

// provedEnding verifies a proof, and returns what it says of one match, from start to end.
func (c call) provedEnding(path string, match game.Digest) (aggregator.MatchClaim, error) {
	var none aggregator.MatchClaim
	verifier, err := c.verifier()
	if err != nil {
		return none, err
	}
	proof, err := readFile(path, aggregator.ReadProof)
	if err != nil {
		return none, err
	}
	if err := verifier.Verify(proof); err != nil {
		return none, about(path, c.explainRefusal(verifier, proof, err))
	}
	for _, claim := range proof.Claim.Matches {
		if claim.Match == match && claim.Finished {
			return claim, nil
		}
	}
	return none, fmt.Errorf("%w: it is of match %.12s, which %s does not prove", game.ErrNotInBoard, match, path)
}
