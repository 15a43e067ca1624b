package calls

import (
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
	"github.com/turnfold/turnfold/rules"
)

// A Failure is an error as JavaScript sees it. A [Host] returns one to have its own code passed on.
type Failure struct {
	Code, Message string
}

func (f *Failure) Error() string { return f.Message }

func usage(format string, args ...any) *Failure {
	return &Failure{Code: "usage", Message: fmt.Sprintf(format, args...)}
}

// causes have the codes that the command line gives. They are tried in order, because an error may match several.
var causes = []struct {
	err  error
	code string
}{
	{player.ErrRelay, "bad_relay"},
	{aggregator.ErrInvalid, "invalid_proof"},
	{aggregator.ErrLevel, "wrong_level"},
	{keys.ErrMismatch, "key_mismatch"},
	{player.ErrForked, "forked_history"},
	{player.ErrWaiting, string(rules.WrongTurn)},
	{player.ErrRolledBack, "rolled_back"},
	{player.ErrHandedOver, "handed_over"},
	{player.ErrNoSeat, "no_seat"},
	{jsonfile.ErrMalformed, "bad_file"},
	{keys.ErrMissing, "missing_keys"},
}

func failureOf(err error) *Failure { return &Failure{Code: codeOf(err), Message: err.Error()} }

func codeOf(err error) string {
	for _, cause := range causes {
		if errors.Is(err, cause.err) {
			return cause.code
		}
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Code
	}
	if rejection, ok := errors.AsType[*game.Rejection](err); ok {
		return string(rejection.Code)
	}
	if refusal, ok := errors.AsType[*competition.Refusal](err); ok {
		return refusal.Code
	}
	return "machine"
}
