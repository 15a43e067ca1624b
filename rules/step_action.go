package rules

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
)

// This file is what a step function can read of the action.

// Seat returns the seat that acts.
func (s Step) Seat() Int { return wrapInt(s.in.Seat) }

// Is reports whether the action is of any of these kinds.
func (s Step) Is(kinds ...string) Bool {
	for _, name := range kinds {
		s.kind(name)
	}
	return wrapBool(s.in.Is(kinds...))
}

// Param returns a parameter of the action, or 0 if its kind does not take it. A
// [Secret]'s step cannot read one that is disclosed.
func (s Step) Param(name string) Int {
	if s.disclosed != nil && s.outline.discloses(name) {
		panic(fmt.Sprintf("rules: a Secret's step reads %q, which it is to disclose", name))
	}
	i := s.outline.paramIndex(name)
	if s.outline.Params[i].Length > 0 {
		panic(fmt.Sprintf("rules: parameter %q is a list, so read it with List or Each", name))
	}
	return wrapInt(s.in.Params[i].Numbers[0])
}

// List returns a parameter that is a list, at its declared length. Items that the action
// does not give are 0.
func (s Step) List(name string) []Int {
	var items []Int
	for _, number := range s.list(name).Numbers {
		items = append(items, wrapInt(number))
	}
	return items
}

// Each runs rules for every item of a list in turn, with a step that is enabled only if
// the action gives that item.
func (s Step) Each(name string, rules func(s Step, item Int)) {
	list := s.list(name)
	for i, number := range list.Numbers {
		rules(s.When(wrapBool(list.IsGiven[i])), wrapInt(number))
	}
}

func (s Step) list(name string) engine.Param {
	i := s.outline.paramIndex(name)
	if s.outline.Params[i].Length == 0 {
		panic(fmt.Sprintf("rules: parameter %q is not a list", name))
	}
	return s.in.Params[i]
}

// Author returns the key that signed an open action, or the zero Key for any other.
func (s Step) Author() Key { return Key{arith.Wrap(s.in.Author)} }

// Disclose gives the value of a parameter that the action's kind discloses. It is
// for a [Secret]'s step; the public one reads the value with [Step.Param].
func (s Step) Disclose(name string, value Int) {
	if s.disclosed == nil {
		panic("rules: only a Secret's step can disclose")
	}
	Set(s, &s.disclosed[s.outline.paramIndex(name)], value.unwrap())
}

// Die returns die i, from 1 to 6. It means nothing unless the action's kind rolls.
// Whether an action is legal must not depend on it: the action has been sent by
// then, and its countersigner would be the one who cannot go on.
func (s Step) Die(i int) Int {
	if i >= s.outline.Dice {
		panic(fmt.Sprintf("rules: the step reads die %d, and the outline has only %d dice", i, s.outline.Dice))
	}
	return wrapInt(s.in.Dice[i])
}

// Random returns a uniform number from 0 to n − 1, for n up to 2^30, or 0 if n is 0 or s
// is not enabled. Each call gives a fresh one, for about 300 constraints. Like a die, it must
// not decide whether the action is legal.
//
// Where s is enabled, the action's kind must roll. In a [Secret]'s step it must draw instead.
// The numbers then follow from the latest roll and the secret's salt, so only the owner knows
// them, and could not choose them.
func (s Step) Random(n Int) Int {
	s.scope.Require(s.in.Random.IsFresh, BadAction, "the rules ask for a random number, and the action has no roll")
	return wrapInt(s.in.Random.Below(s.scope, n.unwrap()))
}

// BeginsPhase reports whether the action is the first of a phase.
func (s Step) BeginsPhase() Bool { return wrapBool(s.in.BeginsPhase) }

// IsLastReveal reports whether no simultaneous move of this round is left to reveal, so that
// the rules can resolve them all. A seat that is out reveals nothing. So a forfeit can end a
// round too, and so can an earlier call of [Step.Eliminate].
func (s Step) IsLastReveal() Bool {
	isAwaited := slices.Clone(s.in.Unrevealed)
	for seat := range isAwaited {
		if s.outline.Eliminates {
			isAwaited[seat] = isAwaited[seat].And(s.progress.IsOut[seat].Not())
		}
	}
	return wrapBool(s.in.IsInRound.And(arith.Any(isAwaited...).Not()))
}
