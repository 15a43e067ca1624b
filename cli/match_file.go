package cli

import (
	"github.com/turnfold/turnfold/cli/internal/detect"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

// A matchStep adds a player's signatures to a match.
type matchStep func(player.Player, *game.Match) (*player.View, error)

// extendMatch reads the match that is the command's first argument, and takes a step
// with it. It writes the result to -o, or else back to the same file.
func (c call) extendMatch(rule asRule, step matchStep) (*player.View, error) {
	file, err := readFile(c.Args().First(), readPassed)
	if err != nil {
		return nil, err
	}
	return c.extendFile(file, rule, step)
}

// extendFile is [call.extendMatch] for a file that has been read.
func (c call) extendFile(file passedFile, rule asRule, step matchStep) (*player.View, error) {
	path := c.Args().First()
	out, err := c.nextCopyOutput(file.match)
	if err != nil {
		return nil, err
	}
	me, _, err := c.openPlayer(rule)
	if err != nil {
		return nil, err
	}
	view, err := step(me, file.match)
	if err != nil {
		return nil, about(path, err)
	}
	if !out.isSameFile(path) && !c.Bool("force") && holdsMoreOf(out, view.Match) {
		return nil, wouldOverwrite("%s has signatures of this match that the result lacks", out)
	}
	if err := out.write(view.Match); err != nil {
		return nil, err
	}
	return view, nil
}

// nextCopyOutput returns -o, or else the file that the match was read from.
func (c call) nextCopyOutput(match *game.Match) (output, error) {
	path := c.Args().First()
	out := output(path)
	if c.IsSet("output") {
		out = output(c.String("output"))
	}
	return out, c.checkOutput(out, c.copyKind(path, match))
}

// copyKind is what the next copy of a match may replace, when the match was read from input.
func (c call) copyKind(input string, match *game.Match) fileKind {
	describes := func(path string) bool {
		if output(path).isSameFile(input) {
			return true
		}
		old, err := readFile(path, game.ReadMatch)
		if err != nil {
			return false
		}
		return player.IsSameMatch(old, match) || detect.HasFinished(old, c.games)
	}
	return fileKind{name: "this match or a finished one", describes: describes}
}

// holdsMoreOf reports whether out is a later copy of a match, or another branch of it.
func holdsMoreOf(out output, match *game.Match) bool {
	if !out.holdsData() {
		return false
	}
	old, err := readFile(string(out), game.ReadMatch)
	if err != nil {
		return false
	}
	return player.IsSameMatch(old, match) && !player.Extends(match, old)
}

// requiredOutputOf returns -o, which may replace only a file of this kind.
func (c call) requiredOutputOf(kind fileKind) (output, error) {
	if !c.IsSet("output") {
		return noOutput, usage("%s needs -o FILE", c.Command.Name)
	}
	out := output(c.String("output"))
	if err := c.checkNotInput(out); err != nil {
		return noOutput, err
	}
	return out, c.checkOutput(out, kind)
}
