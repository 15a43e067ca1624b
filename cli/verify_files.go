package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/standings"
)

// levels go from the narrowest to the widest.
var levels = []game.Level{
	game.LevelAction, game.LevelPhase, game.LevelTurn, aggregator.LevelSpan, game.LevelGame, aggregator.LevelTournament,
}

// gameOrTournament is the level to ask for when a proof of either will do.
const gameOrTournament game.Level = ""

// A verdict is what came of verifying one file, or all of a command's files.
type verdict struct {
	File    string               `json:"file,omitzero"`
	Valid   bool                 `json:"valid"`
	Level   game.Level           `json:"level,omitzero"`
	Matches []aggregator.Summary `json:"matches"`
	Keys    []usedKey            `json:"keys,omitzero"`
	Error   *failure             `json:"error,omitzero"`
	Files   []verdict            `json:"files,omitzero"`
}

// A usedKey is one of the verifier's keys that a proof rests on. Whoever made it could have forged the proof.
type usedKey struct {
	aggregator.KeyName
	Origin keys.Origin `json:"origin"`
	// OnlyAllowed holds for a fold that a merged proof lists. The proof does not show whether it was used.
	OnlyAllowed bool `json:"only_allowed,omitzero"`
}

// verifyAll verifies each file that the arguments name. A bad file is reported in the verdict, and not as
// an error.
func (c call) verifyAll(level game.Level, out output) (verdict, error) {
	verifier, err := c.verifier()
	if err != nil {
		return verdict{}, err
	}
	paths, err := c.expandFolders(out)
	if err != nil {
		return verdict{}, err
	}
	files := inParallel(paths, func(path string) verdict {
		file, err := c.verifyFile(verifier, path, level)
		if err != nil {
			file.Error = classify(err)
		}
		file.File = printable(path)
		return file
	})
	return overallVerdict(files), nil
}

// overallVerdict has the files' widest level, their first error, and each of their results once.
func overallVerdict(files []verdict) verdict {
	all := verdict{Valid: true, Files: files}
	var matches []aggregator.Summary
	for _, file := range files {
		if all.Valid && !file.Valid {
			all.Valid = false
			all.Error = file.Error
		}
		if slices.Index(levels, file.Level) > slices.Index(levels, all.Level) {
			all.Level = file.Level
		}
		matches = append(matches, file.Matches...)
	}
	all.Matches = standings.WithoutRepeats(matches)
	return all
}

func (c call) verifyFile(verifier aggregator.Verifier, path string, level game.Level) (verdict, error) {
	proof, err := readFile(path, aggregator.ReadProof)
	if err != nil {
		return verdict{}, err
	}
	level, err = verifyAtLevel(verifier, proof, level)
	if err != nil {
		return verdict{}, about(path, c.explainRefusal(verifier, proof, err))
	}
	used, err := c.keysUsed(verifier.Keys, proof)
	if err != nil {
		return verdict{}, about(path, err)
	}
	return verdict{Valid: true, Level: level, Matches: proof.Claim.Summaries(), Keys: used}, nil
}

// verifyAtLevel returns the level to report: the one that was asked for, or else the proof's widest.
func verifyAtLevel(verifier aggregator.Verifier, proof *aggregator.Proof, level game.Level) (game.Level, error) {
	if level != gameOrTournament {
		err := verifier.VerifyLevel(proof, level)
		return level, err
	}
	if err := verifier.Verify(proof); err != nil {
		return "", err
	}
	return proof.Claim.Level(), nil
}

// mergeTheRest is the advice for a part of a match where only a whole game will do.
const mergeTheRest = `"merge" makes a game of it and the rest of its match`

// explainRefusal says what to do about a proof that may hold, but not at this level or with these keys.
func (c call) explainRefusal(verifier aggregator.Verifier, proof *aggregator.Proof, err error) error {
	if errors.Is(err, keys.ErrMissing) {
		return explainMissingLift(verifier, proof, err)
	}
	if !errors.Is(err, aggregator.ErrLevel) {
		return err
	}
	advice := mergeTheRest
	isSpan := proof.Claim.Level() == aggregator.LevelSpan
	if c.Command.Name == "verify" {
		if !isSpan {
			return err
		}
		advice = "--level span checks it as it is, and " + mergeTheRest
	}
	if isSpan {
		match := proof.Claim.Matches[0]
		err = fmt.Errorf("%w: it is a span, of %s of match %.12s, which are no whole phase, turn or game",
			aggregator.ErrLevel, describeActions(match.Summary), match.Match)
	}
	return adviseOnLevel(err, advice)
}

// adviseOnLevel gives a proof of the wrong level other advice than the usual, which is to use --level.
func adviseOnLevel(err error, advice string) error {
	if !errors.Is(err, aggregator.ErrLevel) {
		return err
	}
	return &failure{Code: "wrong_level", Message: err.Error() + "; " + advice, status: statusRefused}
}

// keysUsed returns each key of a proof that has been verified, once.
func (c call) keysUsed(own *keys.Verifier, proof *aggregator.Proof) ([]usedKey, error) {
	var used []usedKey
	seen := map[aggregator.KeyName]bool{}
	for _, statement := range proof.Statements {
		for _, name := range statement.Keys() {
			if seen[name] {
				continue
			}
			seen[name] = true
			origin, err := c.keyOrigin(own, name.Circuit)
			if err != nil {
				return nil, err
			}
			_, isFold := aggregator.FoldClass(name.Circuit)
			used = append(used, usedKey{KeyName: name, Origin: origin, OnlyAllowed: isFold && !hasFold(proof, name)})
		}
	}
	return used, nil
}

// hasFold reports whether one of the Groth16 proofs in a file is itself a fold under this key.
func hasFold(proof *aggregator.Proof, key aggregator.KeyName) bool {
	return slices.ContainsFunc(proof.Statements, func(s aggregator.Statement) bool { return s.Fold == key })
}

// keyOrigin says who made a circuit's key. With --keys, that is only what the file claims.
func (c call) keyOrigin(own *keys.Verifier, circuit string) (keys.Origin, error) {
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
