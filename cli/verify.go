package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/standings"
)

func (p *program) verify() *urfave.Command {
	return p.command(command{
		name:    "verify",
		summary: "verify proofs of finished games, without opening the store",
		args:    []string{"PROOF…"},
		example: "verify proof.json --keys league-keys.json",
		flags: append([]urfave.Flag{
			keysFlag(),
			&urfave.StringFlag{
				Name:  "level",
				Usage: "require proofs of `LEVEL`: action, phase, turn, span, game, tournament, season or receipt",
			},
			&urfave.StringFlag{Name: "winner", Usage: "also require a game that `KEY` won"},
			&urfave.StringFlag{Name: "against", Usage: "with --winner, require that it was against `KEY`"},
			&urfave.StringFlag{Name: "player", Usage: "also require finished games of `KEY`"},
			&urfave.IntFlag{Name: "at-least", Usage: "with --player, require `N` different games", Base: 10, Value: 1},
			numberFlag("score-at-least", "also require a final score of `N` or more, of any --winner or --player"),
		}, verifySeasonFlags()...),
		run: verify,
	})
}

func verify(c call) error {
	level := game.Level(strings.ToLower(c.String("level")))
	if seasonLevel := c.seasonLevel(level); seasonLevel != "" {
		return c.verifySeasonFile(seasonLevel, level)
	}
	if c.IsSet("level") && !slices.Contains(levels, level) {
		return usage("there is no level %.40q, only action, phase, turn, span, game and tournament", level)
	}
	requirement, err := c.requirement()
	if err != nil {
		return err
	}
	all, err := c.verifyAll(level, noOutput)
	if err != nil {
		return err
	}
	var shown []string
	if all.Valid {
		shown, err = requirement.Check(all.Matches)
		if err != nil {
			all.Valid = false
			all.Error = classify(err)
		}
	}
	err = report(c, all, func(w io.Writer) {
		describeFiles(w, c.playerNames(), all.Files)
		for _, phrase := range shown {
			fmt.Fprintf(w, "The proofs show %s.\n", phrase)
		}
	})
	if err != nil || all.Valid {
		return err
	}
	all.Error.printed = true
	return all.Error
}

// requirement returns what the flags ask the proofs to show.
func (c call) requirement() (standings.Requirement, error) {
	if c.IsSet("against") && !c.IsSet("winner") || c.IsSet("at-least") && !c.IsSet("player") {
		return standings.Requirement{}, usage("--against goes with --winner, and --at-least with --player")
	}
	winner, winnerErr := c.playerKey("winner")
	against, againstErr := c.playerKey("against")
	player, playerErr := c.playerKey("player")
	atLeast, atLeastErr := c.positive("at-least")
	// Every wrong flag is named at once.
	if err := errors.Join(winnerErr, againstErr, playerErr, atLeastErr); err != nil {
		return standings.Requirement{}, err
	}
	requirement := standings.Requirement{Winner: winner, Against: against, Player: player, AtLeast: atLeast}
	if c.IsSet("score-at-least") {
		requirement.Score = new(c.Int("score-at-least"))
	}
	return requirement, nil
}

func describeFiles(w io.Writer, names playerNames, files []verdict) {
	for _, file := range files {
		if !file.Valid {
			// The error of a lone file is the command's own, and is printed as that.
			if len(files) > 1 {
				fmt.Fprintln(w, file.Error.Message)
			}
			continue
		}
		fmt.Fprintf(w, "%s is a valid %s proof.\n", file.File, file.Level)
		for _, match := range file.Matches {
			names.describeClaim(w, match)
		}
		for _, key := range file.Keys {
			label := "keys"
			if key.OnlyAllowed {
				label = "allows"
			}
			fmt.Fprintf(w, "  %-8s %s %s, %s\n", label, key.Circuit, key.Key.Short(), key.Origin)
		}
	}
}
