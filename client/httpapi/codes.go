package httpapi

import (
	"net/http"
	"slices"

	"github.com/turnfold/turnfold/competition"
)

// The codes that are not those of package competition. [Codes] says what each one means.
const (
	CodeUsage         = "usage"
	CodeBadFile       = "bad_file"
	CodeUnauthorized  = "unauthorized"
	CodeNotFound      = "not_found"
	CodeWrongMethod   = "wrong_method"
	CodeTimeout       = "timeout"
	CodeExists        = "exists"
	CodeOutOfOrder    = "out_of_order"
	CodeForkedHistory = "forked_history"
	CodeNotReady      = "not_ready"
	CodeTooLarge      = "too_large"
	CodeInvalidProof  = "invalid_proof"
	CodeWrongLevel    = "wrong_level"
	CodeKeyMismatch   = "key_mismatch"
	CodeMissingKeys   = "missing_keys"
	CodeRateLimited   = "rate_limited"
	CodeBusy          = "busy"
	CodeQueueFull     = "queue_full"
	CodeInternal      = "internal"
	CodeDiskFull      = "disk_full"
	CodeStoreFailed   = "store_failed"
)

// The codes of live play.
const (
	CodeBadChallenge  = "bad_challenge"
	CodeBadRequest    = "bad_request"
	CodeNoWatching    = "no_watching"
	CodeLeftQueue     = "left_queue"
	CodeTableClosed   = "table_closed"
	CodeTooManyTables = "too_many_tables"
	CodeLiveMatch     = "live_match"
	CodeNotLive       = "not_live"
)

// CodeHTTP is never sent. A client gives it to a failure that is not in the API's shape, such as a proxy's.
const CodeHTTP = "http"

// StatusIllegal goes with the code of any rule of a game. Games choose those, so no table can list them.
const StatusIllegal = http.StatusUnprocessableEntity

// A Code is one kind of refusal.
type Code struct {
	Name    string
	Status  int
	Meaning string
}

var codes = []Code{
	{CodeUsage, http.StatusBadRequest, "A query or a ruling is malformed."},
	{CodeBadFile, http.StatusBadRequest, "The body is not what the route takes."},
	{competition.CodeBadTerms, http.StatusBadRequest, "The terms are not valid."},
	{CodeUnauthorized, http.StatusUnauthorized, "The route's token is missing or wrong."},
	{CodeNotFound, http.StatusNotFound, "There is no such route or record."},
	{CodeWrongMethod, http.StatusMethodNotAllowed, "The route takes another method."},
	{CodeTimeout, http.StatusRequestTimeout, "The request took too long to arrive."},
	{CodeExists, http.StatusConflict, "A competition already has this ID."},
	{competition.CodeDispute, http.StatusConflict, "The match has another result, or is suspended."},
	{competition.CodeNotDisputed, http.StatusConflict, "The match has only one proved ending."},
	{competition.CodeUnproved, http.StatusConflict, "No proof has this result."},
	{competition.CodeTooManyFiles, http.StatusConflict, "This result has all the files allowed."},
	{CodeOutOfOrder, http.StatusConflict, "The job or table lacks an earlier action or event."},
	{CodeForkedHistory, http.StatusConflict, "The job or table has another action in that place."},
	{CodeNotReady, http.StatusConflict, "The job has no proof yet."},
	{CodeTooLarge, http.StatusRequestEntityTooLarge, "The body, or a list in it, is over a limit."},
	{CodeInvalidProof, http.StatusUnprocessableEntity, "The proof does not verify."},
	{CodeWrongLevel, http.StatusUnprocessableEntity, "The proof is of only part of a match."},
	{CodeKeyMismatch, http.StatusUnprocessableEntity, "The proof or match uses other keys."},
	{CodeMissingKeys, http.StatusUnprocessableEntity, "The server lacks a key. GET /v1/keys says so with 404."},
	{competition.CodeNotOpen, http.StatusUnprocessableEntity, "The competition has not opened yet."},
	{competition.CodeClosed, http.StatusUnprocessableEntity, "The competition has closed."},
	{competition.CodeWrongGame, http.StatusUnprocessableEntity, "The match is of another game or version."},
	{competition.CodeWrongContext, http.StatusUnprocessableEntity, "The match has another context."},
	{competition.CodeWrongReferee, http.StatusUnprocessableEntity, "The match lacks the referee of the terms."},
	{competition.CodeNotOnRoster, http.StatusUnprocessableEntity, "A player is not on the roster."},
	{competition.CodeCustomSetup, http.StatusUnprocessableEntity, "The terms do not admit the match's setup."},
	{competition.CodeMergedProof, http.StatusUnprocessableEntity, "The terms do not accept merged proofs."},
	{competition.CodePairLimit, http.StatusUnprocessableEntity, "The pair has had all the matches that count."},
	{competition.CodeAttemptLimit, http.StatusUnprocessableEntity, "The player has spent every attempt."},
	{competition.CodeNotIssued, http.StatusUnprocessableEntity, "The server did not issue this solo match."},
	{competition.CodeBadPlayer, http.StatusUnprocessableEntity, "The name or the key cannot be on the roster."},
	{competition.CodeSignupClosed, http.StatusUnprocessableEntity, "Only an admin adds players to this roster."},
	{competition.CodeRosterFull, http.StatusUnprocessableEntity, "The roster is at its limit."},
	{competition.CodeVoid, http.StatusUnprocessableEntity, "An admin has voided the match."},
	{competition.CodeWrongMatch, http.StatusUnprocessableEntity, "The file is of another match."},
	{competition.CodeUnfinished, http.StatusUnprocessableEntity, "The match file has no ending."},
	{CodeBadChallenge, http.StatusUnauthorized, "The challenge is used, stale or not this server's."},
	{CodeBadRequest, http.StatusUnauthorized, "The request is not signed for this route and competition."},
	{CodeNoWatching, http.StatusForbidden, "Only its players may follow this match."},
	{CodeLeftQueue, http.StatusConflict, "The player has given up the ticket."},
	{CodeTableClosed, http.StatusConflict, "The live match takes no more events."},
	{CodeTooManyTables, http.StatusConflict, "The player is in all the live matches allowed."},
	{CodeLiveMatch, http.StatusConflict, "The match is live, so only the server's history of it counts."},
	{CodeNotLive, http.StatusUnprocessableEntity, "The terms do not let the server host the match."},
	{CodeRateLimited, http.StatusTooManyRequests, "The client is over its rate."},
	{CodeBusy, http.StatusTooManyRequests, "The server has all the work that it can take."},
	{CodeQueueFull, http.StatusTooManyRequests, "The proving queue, or the number of live matches, is at its limit."},
	{CodeInternal, http.StatusInternalServerError, "The server has a fault, which is in its log."},
	{CodeDiskFull, http.StatusInsufficientStorage, "The server's disk is full."},
	{CodeStoreFailed, http.StatusInsufficientStorage, "The server cannot write to its disk."},
}

// Codes returns every code that a server sends, besides those of its games' rules.
func Codes() []Code { return slices.Clone(codes) }

// StatusOf returns the HTTP status that goes with a code.
func StatusOf(name string) int {
	for _, code := range codes {
		if code.Name == name {
			return code.Status
		}
	}
	return StatusIllegal
}
