package httpapi

import "github.com/turnfold/turnfold/rollup"

// An EntryPage is some of the matches in a season proof, in the order in which they came.
type EntryPage struct {
	Matches []rollup.Entry `json:"matches"`
}
