package rules

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/turnfold/turnfold/action"
)

// An Outline is the part of a game that is data.
type Outline struct {
	// Name is in lower-case letters, digits and underscores, like all names here.
	Name string
	// Version, from 1, must rise with any change to the rules.
	Version int
	// Seats is the number of players, from 1 to [MaxSeats].
	Seats int
	// Phases are the parts of a turn, in order. Any may be empty.
	Phases []string
	// Params are the numbers that actions carry.
	Params []Param
	// Kinds are what players can do. Their order is part of what is signed.
	Kinds []Kind
	// Dice is how many six-sided dice a kind that rolls is given.
	Dice int
	// PackSize is how many actions one proof of a pack holds, or 0 for 32. The best
	// is the most with which the pack's constraints stay under a power of two.
	PackSize int
}

// Limits of an [Outline], which come from the widths of the engine's state, and of
// the hash that dice are drawn from.
const (
	MaxSeats  = 8
	MaxPhases = 15
	MaxKinds  = 254
	MaxDice   = 12
)

// A Param is a number from 0 to 2^Bits − 1, with Bits from 1 to 30.
type Param struct {
	Name string
	Bits int
	// Words, if set, are how people write its values from 0 up. It has no others.
	Words []string
}

// A Kind is one sort of action.
type Kind struct {
	Name string
	// Phase is the phase that it belongs to, or "" if it belongs only to the turn.
	Phase string
	// Params names those of the game's parameters that it takes.
	Params   []string
	EndsTurn Ending
	// Rolls asks for dice, for which the next seat must countersign the action.
	Rolls bool
	// Secret says what it does with its player's secret. It cannot also roll.
	Secret SecretUse
	// Discloses names the parameters that it carries as well, which are not chosen
	// but follow from the secret, through [Step.Disclose].
	Discloses []string
	// BeforeTurns marks an action that prepares the match, and is part of no turn.
	// It is legal only until the first turn begins.
	BeforeTurns bool
}

// An Ending says whether a kind of action ends the turn.
type Ending int

// The endings.
const (
	Never    Ending = iota
	Optional        // if the action has end_turn
	Always
)

// A SecretUse is what a kind of action does with its player's secret.
type SecretUse int

// The uses.
const (
	Public SecretUse = iota // nothing
	Hides                   // commits to a new one, in place of any other
	Reads
)

// HasSecrets reports whether any kind of action uses a secret.
func (o *Outline) HasSecrets() bool {
	return slices.ContainsFunc(o.Kinds, func(k Kind) bool { return k.Secret != Public })
}

// Kind returns the kind of action with this name, which may be resign or timeout.
func (o *Outline) Kind(name string) (Kind, bool) {
	if name == action.Resign || name == action.Timeout {
		return Kind{Name: name}, true
	}
	if i := slices.IndexFunc(o.Kinds, func(k Kind) bool { return k.Name == name }); i >= 0 {
		return o.Kinds[i], true
	}
	return Kind{}, false
}

// param returns the place of a declared parameter.
func (o *Outline) param(name string) int {
	i := slices.IndexFunc(o.Params, func(p Param) bool { return p.Name == name })
	if i < 0 {
		panic(fmt.Sprintf("rules: parameter %q is not declared", name))
	}
	return i
}

var namePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,31}$`)

func (o *Outline) check() error {
	switch {
	case o.Version < 1:
		return fmt.Errorf("the version is %d, not 1 or more", o.Version)
	case o.PackSize < 1:
		return fmt.Errorf("the pack size is %d", o.PackSize)
	case o.Seats < 1 || o.Seats > MaxSeats:
		return fmt.Errorf("it has %d seats, not 1 to %d", o.Seats, MaxSeats)
	case len(o.Phases) > MaxPhases || len(o.Kinds) > MaxKinds:
		return fmt.Errorf("it has over %d phases or %d kinds", MaxPhases, MaxKinds)
	case o.Dice < 0 || o.Dice > MaxDice || o.Dice > 0 && o.Seats == 1:
		return fmt.Errorf("an action can roll at most %d dice, and needs a second seat for any", MaxDice)
	}
	// A parameter's name stands beside these in files.
	reserved := []string{"nonce", "seat", "kind", "end_turn", "reveal", "signature", "countersignature", "turn", "phase", "dice", "commitment", "proof"}
	params := []string{}
	kinds := []string{action.Resign, action.Timeout}
	for _, p := range o.Params {
		params = append(params, p.Name)
		if p.Bits < 1 || p.Bits > 30 || len(p.Words) > 1<<p.Bits {
			return fmt.Errorf("parameter %q needs 1 to 30 bits, and enough for its words", p.Name)
		}
	}
	for _, k := range o.Kinds {
		kinds = append(kinds, k.Name)
		switch {
		case k.Phase != "" && !slices.Contains(o.Phases, k.Phase):
			return fmt.Errorf("kind %q is in phase %q, which is not declared", k.Name, k.Phase)
		case slices.ContainsFunc(slices.Concat(k.Params, k.Discloses), func(p string) bool { return !slices.Contains(params, p) }):
			return fmt.Errorf("kind %q takes a parameter that is not declared", k.Name)
		case k.Rolls && (o.Dice == 0 || k.Secret != Public):
			return fmt.Errorf("kind %q rolls, which needs dice and no secret", k.Name)
		case k.Discloses != nil && k.Secret == Public:
			return fmt.Errorf("kind %q discloses, and uses no secret", k.Name)
		case k.BeforeTurns && (k.Phase != "" || k.EndsTurn != Never):
			return fmt.Errorf("kind %q is in no turn, so it can have no phase and end none", k.Name)
		}
	}
	for _, names := range [][]string{{o.Name}, o.Phases, append(reserved, params...), kinds} {
		for i, name := range names {
			if !namePattern.MatchString(name) || slices.Contains(names[:i], name) {
				return fmt.Errorf("the name %q is taken or ill formed", name)
			}
		}
	}
	return nil
}
