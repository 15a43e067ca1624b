package client

import (
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
)

// MOVING: use competition.Competition
type Competition = competition.Competition

// MOVING: use competition.Closed
const Closed = competition.Closed

// MOVING: use httpapi.Receipt
type Receipt = httpapi.Receipt
