package competition

import "fmt"

// The codes of refusals. The table in package httpapi says what each one means.
const (
	CodeBadTerms  = "bad_terms"
	CodeBadRuling = "usage"

	CodeNotOpen      = "not_open"
	CodeClosed       = "closed"
	CodeWrongGame    = "wrong_game"
	CodeWrongContext = "wrong_context"
	CodeWrongReferee = "wrong_referee"
	CodeNotOnRoster  = "not_on_roster"
	CodeCustomSetup  = "custom_setup"
	CodeMergedProof  = "merged_proof"
	CodePairLimit    = "pair_limit"
	CodeAttemptLimit = "attempt_limit"
	CodeNotIssued    = "not_issued"

	CodeBadPlayer    = "bad_player"
	CodeSignupClosed = "signup_closed"
	CodeRosterFull   = "roster_full"

	CodeVoid         = "void"
	CodeDispute      = "dispute"
	CodeNotDisputed  = "not_disputed"
	CodeUnproved     = "unproved"
	CodeTooManyFiles = "too_many_files"
	CodeWrongMatch   = "wrong_match"
	CodeUnfinished   = "unfinished"
)

// A Refusal says why some terms, a match, a match file or a ruling is turned down.
type Refusal struct {
	Code    string
	Message string
}

func (r *Refusal) Error() string { return r.Message }

func refuse(code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}

func badTerms(format string, args ...any) error { return refuse(CodeBadTerms, format, args...) }
