// Turnfold proves and verifies matches of turn-based games. Try "turnfold demo".
package main

import (
	"github.com/turnfold/turnfold/cli"
	"github.com/turnfold/turnfold/rules/arena"
	"github.com/turnfold/turnfold/rules/compass"
	"github.com/turnfold/turnfold/rules/lottery"
	"github.com/turnfold/turnfold/rules/wolf"
)

func main() {
	cli.Main(arena.Game, compass.Game, wolf.Game, lottery.Game)
}
