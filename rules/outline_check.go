package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/engine"
)

const (
	maxPhases    = 15 // a phase's place, from 1, has four bits in the state
	maxDice      = 12 // more would be biased, as all come from 128 bits of one hash
	maxParamBits = 30
)

var namePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,31}$`)

// reservedFields stand beside an action's parameters in files, so no parameter may
// have one of their names.
var reservedFields = []string{
	"nonce", "seat", "kind", "end_turn", "reveal", "signature", "countersignature",
	"turn", "phase", "dice", "commitment", "proof",
}

// check says how an outline is ill formed, if it is.
func (o *Outline) check() error {
	if err := o.checkLimits(); err != nil {
		return err
	}
	var params []string
	for _, p := range o.Params {
		if err := o.checkParam(p); err != nil {
			return err
		}
		params = append(params, p.Name)
	}
	kinds := []string{action.Resign, action.Timeout}
	for _, k := range o.Kinds {
		if err := o.checkKind(k, params); err != nil {
			return err
		}
		kinds = append(kinds, k.Name)
	}
	fields := slices.Concat(reservedFields, params)
	for _, names := range [][]string{{o.Name}, o.Phases, fields, kinds} {
		if err := checkNames(names); err != nil {
			return err
		}
	}
	return nil
}

func (o *Outline) checkLimits() error {
	switch {
	case o.Version < 1:
		return fmt.Errorf("the version is %d, not 1 or more", o.Version)
	case o.PackSize < 1:
		return fmt.Errorf("the pack size is %d", o.PackSize)
	case o.Seats < 1 || o.Seats > MaxSeats:
		return fmt.Errorf("it has %d seats, not 1 to %d", o.Seats, MaxSeats)
	case len(o.Phases) > maxPhases || len(o.Kinds) > engine.MaxKinds:
		return fmt.Errorf("it has over %d phases or %d kinds", maxPhases, engine.MaxKinds)
	case o.Dice < 0 || o.Dice > maxDice:
		return fmt.Errorf("an action can roll at most %d dice", maxDice)
	case o.Eliminates && o.Seats == 1:
		return errors.New("elimination needs a second seat")
	case o.Eliminates && slices.ContainsFunc(o.Kinds, func(k Kind) bool { return k.Unsigned }):
		return errors.New("with elimination, a match could go on both from a resignation and from an unsigned kind")
	case !o.HasRolls() && slices.ContainsFunc(o.Kinds, func(k Kind) bool { return k.Secret == Draws }):
		return errors.New("a kind that draws needs another that rolls")
	}
	return nil
}

func (o *Outline) checkParam(p Param) error {
	switch {
	case p.Bits < 1 || p.Bits > maxParamBits || len(p.Words) > 1<<p.Bits:
		return fmt.Errorf("parameter %q needs 1 to %d bits, and enough for its words", p.Name, maxParamBits)
	case p.Signed && p.Words != nil:
		return fmt.Errorf("parameter %q has words, so it cannot be signed", p.Name)
	case p.Length < 0 || p.Length > action.MaxListLength || (p.MayBeShorter && p.Length == 0):
		return fmt.Errorf("parameter %q needs a length from 1 to %d to be a list", p.Name, action.MaxListLength)
	case p.Length > 0 && o.discloses(p.Name):
		return fmt.Errorf("parameter %q is a list, so it cannot be disclosed", p.Name)
	}
	return nil
}

func (o *Outline) checkKind(k Kind, params []string) error {
	isUndeclared := func(name string) bool { return !slices.Contains(params, name) }
	switch {
	case k.Phase != "" && !slices.Contains(o.Phases, k.Phase):
		return fmt.Errorf("kind %q is in phase %q, which is not declared", k.Name, k.Phase)
	case slices.ContainsFunc(k.Params, isUndeclared) || slices.ContainsFunc(k.Discloses, isUndeclared):
		return fmt.Errorf("kind %q takes a parameter that is not declared", k.Name)
	case k.Rolls && k.Secret != Public:
		return fmt.Errorf("kind %q rolls, so it can use no secret", k.Name)
	case k.Discloses != nil && k.Secret == Public:
		return fmt.Errorf("kind %q discloses, and uses no secret", k.Name)
	case k.BeforeTurns && (k.Phase != "" || k.EndsTurn != Never):
		return fmt.Errorf("kind %q is in no turn, so it can have no phase and end none", k.Name)
	}
	return checkSigning(k)
}

// checkSigning checks a kind that is sealed, open or unsigned.
func checkSigning(k Kind) error {
	switch {
	case k.Sealed && (k.Open || k.Rolls || k.Secret == Hides || k.BeforeTurns || k.EndsTurn != Never):
		return fmt.Errorf("kind %q is sealed, so it cannot be open, roll, hide, come before turns or end one", k.Name)
	case k.Open && (k.Rolls || k.Secret != Public || k.EndsTurn == Optional):
		return fmt.Errorf("kind %q is open, so it cannot roll, use a secret or take end_turn", k.Name)
	case k.Unsigned && (len(k.Params) > 0 || k.EndsTurn == Optional):
		return fmt.Errorf("kind %q is unsigned, so it can leave nothing to choose", k.Name)
	case k.Unsigned && (k.Sealed || k.Open || k.Rolls || k.Secret != Public):
		return fmt.Errorf("kind %q is unsigned, so it cannot be sealed or open, roll or use a secret", k.Name)
	case k.Sealed && slices.Contains(k.Params, "salt"), k.Open && slices.ContainsFunc(k.Params, namesAuthor):
		return fmt.Errorf("kind %q takes a parameter whose name files use for its salt or its author", k.Name)
	}
	return nil
}

func namesAuthor(name string) bool { return name == "author" || name == "by" }

// checkNames fails unless the names are well formed and distinct.
func checkNames(names []string) error {
	for i, name := range names {
		if !namePattern.MatchString(name) || slices.Contains(names[:i], name) {
			return fmt.Errorf("the name %q is taken or ill formed", name)
		}
	}
	return nil
}
