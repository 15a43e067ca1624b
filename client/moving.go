package client

import (
	"github.com/turnfold/turnfold/competition"
)

// MOVING: use competition.Competition
type Competition = competition.Competition
