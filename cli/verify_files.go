package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/action"
)

// A question is what else the proofs must show. A nil key asks nothing.
type question struct {
	winner, against, player *action.PublicKey
	atLeast                 int
}

func (c call) question() (q question, err error) {
	var errs [4]error
	q.winner, errs[0] = c.playerKey("winner")
	q.against, errs[1] = c.playerKey("against")
	q.player, errs[2] = c.playerKey("player")
	q.atLeast, errs[3] = c.positive("at-least")
	if c.IsSet("against") && !c.IsSet("winner") || c.IsSet("at-least") && !c.IsSet("player") {
		return q, usage("--against goes with --winner, and --at-least with --player")
	}
	return q, errors.Join(errs[:]...)
}

func (q question) answer(all verdict) (answers []string, err error) {
	if q.winner == nil && q.player == nil {
		return nil, nil
	}
	results, err := all.results()
	if err != nil {
		return nil, err
	}
	wins := 0
	games := 0
	for _, m := range results {
		if q.player != nil && slices.Contains(m.Players, *q.player) {
			games++
		}
		if q.winner != nil && m.Winner != nil && m.Players[*m.Winner] == *q.winner &&
			(q.against == nil || *q.against != *q.winner && slices.Contains(m.Players, *q.against)) {
			wins++
		}
	}
	var short []string
	conclude := func(answer string, enough bool) {
		answers = append(answers, "The proofs show "+answer+".")
		if !enough {
			short = append(short, answer)
		}
	}
	if q.against != nil {
		conclude(fmt.Sprintf("%s for %.16s against %.16s", english.Plural(wins, "win", ""), q.winner, q.against), wins > 0)
	} else if q.winner != nil {
		conclude(fmt.Sprintf("%s for %.16s", english.Plural(wins, "win", ""), q.winner), wins > 0)
	}
	if q.player != nil {
		conclude(fmt.Sprintf("%s of %.16s, of %d asked for", english.Plural(games, "finished game", ""), q.player, q.atLeast), games >= q.atLeast)
	}
	if short != nil {
		return nil, &failure{Code: "not_shown", Message: "the proofs hold, but show " + strings.Join(short, ", and "), status: statusRefused}
	}
	return answers, nil
}
