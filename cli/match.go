package cli

import (
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/player"
)

func (p *program) match() *urfave.Command {
	return group("match", "play across machines, by passing one file",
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
			summary: "give any consent or countersignature that you owe, and then make an action",
			args:    []string{"MATCH", "[KIND NAME=VALUE]…"},
			example: "match act match.json --as red " + exampleAction(p.games[0]),
			flags:   withAs(inPlaceFlag()),
			proves:  true,
			run:     actInMatch,
		}),
		p.command(command{
			name:    "show",
			summary: "show the board, your secret, your legal actions and who is awaited",
			args:    []string{"MATCH"},
			example: "match show match.json --as red",
			flags:   withAs(),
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
			summary: "as the referee, end the match against a seat that has let a notice run out",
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
	typed, err := parseAction(c.Args().Tail())
	if err != nil {
		return err
	}
	view, err := c.extendMatch(mustExist, func(me player.Player, m *game.Match) (*player.View, error) {
		return me.Act(c.Context.Context, m, typed)
	})
	if err != nil {
		return err
	}
	return c.reportStatus(view, briefly)
}

func showMatch(c call) error {
	path := c.Args().First()
	file, err := readFile(path, readPassed)
	if err != nil {
		return err
	}
	me, _, err := c.openPlayer(mayBeAbsent)
	if err != nil {
		return err
	}
	view, err := me.Look(c.Context.Context, file.match)
	if err != nil {
		return about(path, err)
	}
	view.Demand = file.demand
	if view.OtherTimeout > 0 {
		c.notice("You signed a timeout as action %d of this match, which this file does not have.", view.OtherTimeout)
	}
	return c.reportStatus(view, inFull)
}
