package httpapi

import (
	"errors"
	"fmt"

	"github.com/turnfold/turnfold/competition"
)

// An Error is a server's refusal.
type Error struct {
	// Status is the HTTP status.
	Status int `json:"-"`
	// Code is one of [Codes], or that of a game's rule which an action or a setup breaks.
	Code    string `json:"code"`
	Message string `json:"message"`
	// Action is the number of an illegal action.
	Action int `json:"action,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// An ErrorBody is the body of every answer that is not a success.
type ErrorBody struct {
	Error *Error `json:"error"`
}

// Errorf returns an error with one of [Codes], and the status that goes with it.
func Errorf(code, format string, args ...any) *Error {
	return &Error{Status: StatusOf(code), Code: code, Message: fmt.Sprintf(format, args...)}
}

// AsError finds an [*Error] in err, or a [*competition.Refusal], to which it gives its status.
func AsError(err error) (*Error, bool) {
	if found, ok := errors.AsType[*Error](err); ok {
		return found, true
	}
	if refusal, ok := errors.AsType[*competition.Refusal](err); ok {
		return Errorf(refusal.Code, "%s", refusal.Message), true
	}
	return nil, false
}

// HasCode reports whether err is a refusal with this code.
func HasCode(err error, code string) bool {
	refusal, ok := AsError(err)
	return ok && refusal.Code == code
}

// HasStatus reports whether err is a refusal with this HTTP status.
func HasStatus(err error, status int) bool {
	refusal, ok := AsError(err)
	return ok && refusal.Status == status
}
