package cli

import (
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/ceremony"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/player/keyring"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/standings"
	"github.com/turnfold/turnfold/storage"
)

// Exit statuses.
const (
	statusRefused = 1 // an illegal action, or a proof that does not hold
	statusUsage   = 2 // wrong usage, or an unreadable file
	statusMachine = 3 // the disk, a lock, missing keys
)

// A failure is an error as scripts see it.
type failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	// Action is the number of the illegal action, if that is the fault.
	Action int `json:"action,omitzero"`
	// Files are the bad ones among many inputs.
	Files []badFile `json:"files,omitzero"`

	status int
	// printed holds if the command's JSON result already includes it.
	printed bool
}

func (f *failure) Error() string { return f.Message }

// usage returns the failure for a command line that is wrong.
func usage(format string, args ...any) error {
	return &failure{Code: "usage", Message: fmt.Sprintf(format, args...), status: statusUsage}
}

// A failureCause gives a code and a status to an error that a user can act on.
type failureCause struct {
	err    error
	code   string
	status int
	// hint, if there is one, says what to do. It is added to the message.
	hint string
}

// causes are tried in order, because an error may match several.
var causes = []failureCause{
	{ceremony.ErrNoContributions, "no_contributions", statusRefused, ""},
	{ceremony.ErrInvalid, "invalid_ceremony", statusRefused, ""},
	{ceremony.ErrCircuit, "circuit_mismatch", statusRefused, ""},
	{ceremony.ErrRequest, "usage", statusUsage, ""},
	{aggregator.ErrInvalid, "invalid_proof", statusRefused, ""},
	{aggregator.ErrLevel, "wrong_level", statusRefused, "name its level with --level"},
	{keys.ErrMismatch, "key_mismatch", statusRefused, "choose the right keys with --keyset"},
	{aggregator.ErrDispute, "dispute", statusRefused, ""},
	{standings.ErrNotShown, "not_shown", statusRefused, ""},
	{aggregator.ErrLink, "not_consecutive", statusRefused, ""},
	{game.ErrBadReceipt, "invalid_receipt", statusRefused, ""},
	{game.ErrReceiptNotKept, "receipt_not_kept", statusRefused, "keep both files, which are the evidence"},
	{game.ErrNotInBoard, "invalid_excerpt", statusRefused, ""},
	{game.ErrNoItem, "not_found", statusUsage, ""},
	{player.ErrForked, "forked_history", statusRefused, `"match restore" gives the match as you last signed it`},
	{player.ErrWaiting, string(rules.WrongTurn), statusRefused, ""},
	{player.ErrNoNotice, "no_notice", statusRefused, `give one with "match notice"`},
	{player.ErrNoticeRunning, "notice_running", statusRefused, ""},
	{player.ErrAnswered, "notice_answered", statusRefused, ""},
	{player.ErrRolledBack, "rolled_back", statusRefused, `give "match resume" the last file that you sent`},
	{player.ErrHandedOver, "handed_over", statusRefused, "play it where it is now, or hand it back from there"},
	{player.ErrRelay, "bad_relay", statusRefused, `nothing of it was taken, and "match restore" gives your copy`},
	{player.ErrNoSeat, "no_seat", statusUsage, ""},
	{aggregator.ErrOverlap, "overlap", statusUsage, ""},
	{keyring.ErrUnknown, "unknown_player", statusUsage, `"player list" shows who is there`},
	{aggregator.ErrMemory, "memory", statusMachine, "raise --max-memory"},
	{aggregator.ErrEmptyPhase, "empty_phase", statusUsage, ""},
	{aggregator.ErrUnfinished, "unfinished", statusUsage, "prove a part of it with --turn or --action"},
	{aggregator.ErrSelection, "usage", statusUsage, ""},
	{keys.ErrUnknownKernel, "usage", statusUsage, ""},
	{keys.ErrUnavailableKernel, "kernel_unavailable", statusMachine, ""},
	{keys.ErrName, "usage", statusUsage, ""},
	{keyring.ErrName, "usage", statusUsage, ""},
	{keyring.ErrExists, "player_exists", statusUsage, ""},
	{storage.ErrNotFound, "not_found", statusUsage, `"list" shows what is there`},
	{storage.ErrAmbiguous, "ambiguous_id", statusUsage, "give more of a proof's ID"},
	{rollup.ErrTerms, "bad_terms", statusUsage, ""},
	{rollup.ErrExists, "exists", statusUsage, "choose another name"},
	{rollup.ErrNotFound, "not_found", statusUsage, ""},
	{rollup.ErrDamaged, "damaged_store", statusMachine, "restore a backup"},
	{keys.ErrDamaged, "damaged_keys", statusMachine, ""},
	{jsonfile.ErrMalformed, "bad_file", statusUsage, ""},
	{keys.ErrMissing, "missing_keys", statusMachine, `get them from whoever made them, with "keys import"`},
	{storage.ErrLocked, "store_locked", statusMachine, "wait for that process, or use another --home"},
	{storage.ErrVersion, "store_version", statusMachine, "use the release that wrote it"},
	{storage.ErrDamaged, "damaged_store", statusMachine, damagedStoreHint},
}

const damagedStoreHint = "restore a backup, or move the store's folder aside and prove again from the match files"

// classify gives any error its code, its status and a message that is safe to print.
func classify(err error) *failure {
	f := failureIn(err)
	message := err.Error()
	if cause, found := causeOf(err); found {
		f.Code = cause.code
		f.status = cause.status
		if cause.hint != "" {
			message += "; " + cause.hint
		}
	}
	f.Message = printable(message)
	return &f
}

// failureIn returns what an error says of its own code. One that says nothing is put down to the machine.
func failureIn(err error) failure {
	if known, ok := errors.AsType[*failure](err); ok {
		return *known
	}
	if rejection, ok := errors.AsType[*game.Rejection](err); ok {
		return failure{Code: string(rejection.Code), Action: rejection.Action, status: statusRefused}
	}
	return failure{Code: "machine", status: statusMachine}
}

func causeOf(err error) (failureCause, bool) {
	for _, cause := range causes {
		if errors.Is(err, cause.err) {
			return cause, true
		}
	}
	return failureCause{}, false
}

// fail reports err, and returns the exit status.
func (p *program) fail(err error) int {
	f := classify(err)
	if p.json && !f.printed {
		// If this cannot be printed either, the exit status still shows the failure.
		_ = printJSON(p.stdout, map[string]*failure{"error": f})
	}
	fmt.Fprintln(p.stderr, p.name+":", f.Message)
	return f.status
}
