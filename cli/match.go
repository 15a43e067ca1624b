package cli

import (
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/cli/internal/detect"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

func (p *program) match() *urfave.Command {
	return group("match", "play across machines, through a server or by passing one file",
		p.matchFind(),
		p.matchNew(),
		p.command(command{
			name:    "join",
			summary: "show the terms, and then take a free seat and consent to them",
			args:    []string{"MATCH"},
			example: "match join match.json --as blue",
			flags:   withAs(inPlaceFlag(), &urfave.BoolFlag{Name: "yes", Usage: "at a terminal, sign without asking"}),
			run:     joinMatch,
		}),
		p.command(command{
			name:    "act",
			summary: "give any consent, countersignature or reveal that you owe, and then make an action",
			args:    []string{"MATCH", "[KIND NAME=VALUE]…"},
			example: "match act match.json --as red " + exampleAction(p.games[0]),
			flags:   withAs(inPlaceFlag(), waitFlag(), movedServerFlag()),
			proves:  true,
			run:     actInMatch,
		}),
		p.command(command{
			name:    "show",
			summary: "show the board, your secret, your legal actions and who is awaited",
			args:    []string{"MATCH"},
			example: "match show match.json --as red",
			flags:   withAs(waitFlag(), movedServerFlag()),
			run:     showMatch,
		}),
		p.command(command{
			name:    "notice",
			summary: "as the referee, warn the seat that is awaited that it will be timed out",
			args:    []string{"MATCH"},
			example: "match notice match.json --as umpire -o notice.json",
			flags:   withAs(outputFlag("write the notice to `FILE`"), lateSeatFlag()),
			run:     giveNotice,
		}),
		p.command(command{
			name:    "timeout",
			summary: "as the referee, time out a seat that has let a notice run out",
			args:    []string{"MATCH"},
			example: "match timeout match.json --as umpire",
			flags:   withAs(inPlaceFlag(), lateSeatFlag()),
			run:     timeOutMatch,
		}),
		p.command(command{
			name:    "restore",
			summary: "write out each match as you last signed it, should a file be lost",
			args:    []string{"FOLDER"},
			example: "match restore recovered --as red",
			flags:   withAs(),
			run:     restoreMatches,
		}),
		p.command(command{
			name:    "resume",
			summary: "in a home restored from a backup, carry on from the last file that you sent",
			args:    []string{"MATCH", "[KIND NAME=VALUE]…"},
			example: "match resume sent.json --as red",
			flags:   withAs(),
			run:     resumeMatch,
		}),
		p.matchHandOver(),
		p.matchTakeOver(),
	)
}

func inPlaceFlag() urfave.Flag {
	return outputFlag("write the match to `FILE`, and not back to its own")
}

func joinMatch(c call) error {
	view, err := c.extendMatch(mayBeNew, func(me player.Player, m *game.Match) (*player.View, error) {
		return me.Join(c.Context.Context, m)
	})
	if err != nil {
		return err
	}
	return c.reportStatus(view, withTerms)
}

func actInMatch(c call) error {
	file, err := readFile(c.Args().First(), readPassed)
	if err != nil {
		return err
	}
	typed, err := c.parseActionIn(file.match)
	if err != nil {
		return err
	}
	relay, err := c.relayOf(file.match, mustExist)
	if err != nil {
		return err
	}
	if relay != nil {
		return explainRemote(c.actLive(file.match, *relay, typed))
	}
	view, err := c.extendFile(file, mustExist, func(me player.Player, m *game.Match) (*player.View, error) {
		return me.Act(c.Context.Context, m, typed)
	})
	if err != nil {
		return err
	}
	return c.reportStatus(view, briefly)
}

func showMatch(c call) error {
	file, err := readFile(c.Args().First(), readPassed)
	if err != nil {
		return err
	}
	relay, err := c.relayOf(file.match, mayBeAbsent)
	if err != nil {
		return err
	}
	if relay == nil {
		return c.showFile(file)
	}
	err = c.showLive(file.match, *relay)
	// A match that has ended can be looked at long after its server has gone.
	if isUnreachable(err) && detect.HasFinished(file.match, c.games) {
		return c.showFile(file)
	}
	return explainRemote(err)
}

func (c call) showFile(file passedFile) error {
	me, _, err := c.openPlayer(mayBeAbsent)
	if err != nil {
		return err
	}
	view, err := me.Look(c.Context.Context, file.match)
	if err != nil {
		return about(c.Args().First(), err)
	}
	view.Demand = file.demand
	if view.OtherTimeout > 0 {
		c.notice("You signed a timeout as action %d of this match, which this file does not have.", view.OtherTimeout)
	}
	return c.reportStatus(view, inFull)
}
