package rules

import (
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
		if p.Bits < 1 || p.Bits > maxParamBits || len(p.Words) > 1<<p.Bits {
			return fmt.Errorf("parameter %q needs 1 to %d bits, and enough for its words", p.Name, maxParamBits)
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
	case o.Dice < 0 || o.Dice > maxDice || (o.Dice > 0 && o.Seats == 1):
		return fmt.Errorf("an action can roll at most %d dice, and needs a second seat for any", maxDice)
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
	case k.Rolls && (o.Dice == 0 || k.Secret != Public):
		return fmt.Errorf("kind %q rolls, which needs dice and no secret", k.Name)
	case k.Discloses != nil && k.Secret == Public:
		return fmt.Errorf("kind %q discloses, and uses no secret", k.Name)
	case k.BeforeTurns && (k.Phase != "" || k.EndsTurn != Never):
		return fmt.Errorf("kind %q is in no turn, so it can have no phase and end none", k.Name)
	}
	return nil
}

// checkNames fails unless the names are well formed and distinct.
func checkNames(names []string) error {
	for i, name := range names {
		if !namePattern.MatchString(name) || slices.Contains(names[:i], name) {
			return fmt.Errorf("the name %q is taken or ill formed", name)
		}
	}
	return nil
}
