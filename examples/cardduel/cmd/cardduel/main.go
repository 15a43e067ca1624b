// Cardduel is every turnfold command, for one game. Try "cardduel demo".
package main

import (
	"github.com/turnfold/turnfold/cli"

	"example.com/cardduel"
)

func main() { cli.Main(cardduel.Game) }
