package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
)

var levels = []game.Level{game.LevelAction, game.LevelPhase, game.LevelTurn, game.LevelGame, aggregator.LevelTournament}

func (p *program) verify() *urfave.Command {
	return p.command(command{
		name: "verify", summary: "verify proofs of finished games, without opening the store",
		args: []string{"PROOF…"}, example: "verify proof.json --keys league-keys.json",
		flags: []urfave.Flag{
			keysFlag(),
			&urfave.StringFlag{Name: "level", Usage: "require proofs of `LEVEL`: action, phase, turn, game or tournament"},
			&urfave.StringFlag{Name: "winner", Usage: "also require a game that `KEY` won"},
			&urfave.StringFlag{Name: "against", Usage: "with --winner, require that it was against `KEY`"},
			&urfave.StringFlag{Name: "player", Usage: "also require finished games of `KEY`"},
			&urfave.IntFlag{Name: "at-least", Usage: "with --player, require `N` different games", Base: 10, Value: 1},
		},
		run: verify,
	})
}

// A verdict is on one file, or on all of them.
type verdict struct {
	File    string               `json:"file,omitzero"`
	Valid   bool                 `json:"valid"`
	Level   game.Level           `json:"level,omitzero"`
	Matches []aggregator.Summary `json:"matches"`
	Keys    []usedKey            `json:"keys,omitzero"`
	Error   *failure             `json:"error,omitzero"`
	Files   []verdict            `json:"files,omitzero"`
}

// A usedKey is one of the verifier's keys that a proof rests on.
type usedKey struct {
	aggregator.KeyName
	Origin keys.Origin `json:"origin"`
}

func verify(c call) error {
	level := game.Level(strings.ToLower(c.String("level")))
	if c.IsSet("level") && !slices.Contains(levels, level) {
		return usage("there is no level %.40q, only action, phase, turn, game and tournament", level)
	}
	question, err := c.question()
	if err != nil {
		return err
	}
	all, err := c.verifyAll(level, "")
	if err != nil {
		return err
	}
	var answers []string
	if all.Valid {
		answers, err = question.answer(all)
		if err != nil {
			all.Valid = false
			all.Error = classify(err)
		}
	}
	err = report(c, all, func(w io.Writer) {
		names := c.roster()
		for _, file := range all.Files {
			if file.Valid {
				fmt.Fprintf(w, "%s is a valid %s proof.\n", file.File, file.Level)
			} else if len(all.Files) > 1 {
				fmt.Fprintln(w, file.Error.Message)
			}
			for _, match := range file.Matches {
				names.describeClaim(w, match)
			}
			for _, key := range file.Keys {
				fmt.Fprintf(w, "  keys     %s %s, %s\n", key.Circuit, key.Key.Short(), key.Origin)
			}
		}
		for _, answer := range answers {
			fmt.Fprintln(w, answer)
		}
	})
	if err == nil && !all.Valid {
		all.Error.printed = true
		return all.Error
	}
	return err
}

// verifyAll verifies each file that the arguments name. The whole has the widest
// level, each finished match once, and the first error.
func (c call) verifyAll(level game.Level, out output) (verdict, error) {
	verifier, err := c.verifier()
	if err != nil {
		return verdict{}, err
	}
	paths, err := c.expandFolders(out)
	if err != nil {
		return verdict{}, err
	}
	all := verdict{Files: inParallel(paths, func(path string) verdict { return c.verifyFile(verifier, path, level) })}
	counted := aggregator.Results{}
	for _, file := range all.Files {
		all.Error = cmp.Or(all.Error, file.Error)
		if slices.Index(levels, file.Level) > slices.Index(levels, all.Level) {
			all.Level = file.Level
		}
		for _, match := range file.Matches {
			// Both sides of a dispute stay, for whoever needs a result to find.
			if match.Finished {
				if isNew, dispute := counted.Add(match); !isNew && dispute == nil {
					continue
				}
			}
			all.Matches = append(all.Matches, match)
		}
	}
	all.Valid = all.Error == nil
	return all, nil
}

func (c call) verifyFile(verifier aggregator.Verifier, path string, level game.Level) verdict {
	proof, err := readFile(path, aggregator.ReadProof)
	if err != nil {
		return verdict{File: printable(path), Error: classify(err)}
	}
	if level != "" {
		err = verifier.VerifyLevel(proof, level)
	} else if err = verifier.Verify(proof); err == nil {
		level = proof.Claim.Level()
	}
	var used []usedKey
	if err == nil {
		used, err = c.keysUsed(verifier.Keys, proof)
	}
	if err != nil {
		return verdict{File: printable(path), Error: classify(about(path, err))}
	}
	return verdict{File: printable(path), Valid: true, Level: level, Matches: proof.Claim.Summaries(), Keys: used}
}

// keysUsed says who could have forged a proof that has been verified.
func (c call) keysUsed(own *keys.Verifier, proof *aggregator.Proof) (used []usedKey, err error) {
	for _, s := range proof.Statements {
		for _, name := range []aggregator.KeyName{s.Leaf, s.Fold} {
			if name.Circuit == "" || slices.ContainsFunc(used, func(k usedKey) bool { return k.KeyName == name }) {
				continue
			}
			origin, err := c.origin(own, name.Circuit)
			if err != nil {
				return nil, err
			}
			used = append(used, usedKey{name, origin})
		}
	}
	return used, nil
}

func (c call) origin(own *keys.Verifier, circuit string) (keys.Origin, error) {
	if c.IsSet("keys") {
		key, err := own.Key(circuit)
		if err != nil {
			return keys.Origin{}, err
		}
		return key.ClaimedOrigin(), nil
	}
	set, err := c.keySet(false)
	if err != nil {
		return keys.Origin{}, err
	}
	return set.Origin(circuit)
}

// results returns the finished matches, unless one has two winners.
func (all verdict) results() (aggregator.Results, error) {
	results := aggregator.Results{}
	for _, match := range all.Matches {
		if match.Finished {
			if _, err := results.Add(match); err != nil {
				return nil, err
			}
		}
	}
	return results, nil
}
