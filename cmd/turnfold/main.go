// Turnfold proves and verifies matches of turn-based games. Try "turnfold demo".
package main

import (
	"github.com/turnfold/turnfold/cli"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/arkanoid"
	"github.com/turnfold/turnfold/rules/checkers"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/lottery"
	"github.com/turnfold/turnfold/rules/wolf"
)

func main() {
	cli.Main(arena.Game, compass.Game, wolf.Game, checkers.Game, arkanoid.Game, lottery.Game)
}
