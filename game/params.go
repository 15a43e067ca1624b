package game

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// An action's parameters are signed as one row of numbers, in the order that the game declares
// them. A list gives its length, if that may vary, and then each of its items.

// lengthBits is the width of a list's length.
const lengthBits = 11

// numbersOf returns the numbers that stand for a parameter of an action.
func numbersOf(param rules.Param, a action.Action) []arith.Sized {
	sized := func(name string, n int) arith.Sized {
		return arith.Sized{Int: arith.Const(n), Bits: param.Bits, Signed: param.Signed, Name: name}
	}
	if param.Length == 0 {
		return []arith.Sized{sized(param.Name, a.Params[param.Name])}
	}

	var numbers []arith.Sized
	given := a.Lists[param.Name]
	if param.MayBeShorter {
		length := arith.Sized{Int: arith.Const(len(given)), Bits: lengthBits, Name: "the length of " + param.Name}
		numbers = append(numbers, length)
	}
	items := make([]int, param.Length)
	copy(items, given)
	for i, item := range items {
		numbers = append(numbers, sized(fmt.Sprintf("%s[%d]", param.Name, i), item))
	}
	return numbers
}

// readParams returns each parameter in a row of numbers, and requires that it is well formed.
func (t traits) readParams(s arith.Scope, g *rules.Game, numbers []arith.Sized) []engine.Param {
	next := func() arith.Int {
		number := numbers[0].Int
		numbers = numbers[1:]
		return number
	}
	params := make([]engine.Param, len(g.Params))
	for i, param := range g.Params {
		isCarried := t.kindHas(func(k rules.Kind) bool { return slices.Contains(paramsCarriedBy(k), param.Name) })
		isGiven := slices.Repeat([]arith.Bool{isCarried}, max(1, param.Length))
		if param.MayBeShorter {
			isGiven = readLength(s, param, next(), isCarried)
		}
		params[i].IsGiven = isGiven
		for _, isItemGiven := range isGiven {
			number := next()
			requireNumber(s, param, number, isItemGiven)
			params[i].Numbers = append(params[i].Numbers, number)
		}
	}
	return params
}

// readLength returns, for each place in a list, whether it comes before the list's end.
func readLength(s arith.Scope, param rules.Param, length arith.Int, isCarried arith.Bool) []arith.Bool {
	s.When(isCarried.Not()).RequireZero(length.Value(), rules.BadAction, "the action takes no "+param.Name)
	s.Require(length.AtMost(arith.Const(param.Length)), rules.BadAction, param.Name+" is too long")

	isGiven := make([]arith.Bool, param.Length)
	goesOn := arith.Truth(true)
	for i := range isGiven {
		goesOn = goesOn.And(length.Is(i).Not())
		isGiven[i] = goesOn
	}
	return isGiven
}

// requireNumber requires that a number is 0 unless the action gives it, and that it is one of
// its parameter's words if that has any.
func requireNumber(s arith.Scope, param rules.Param, number arith.Int, isGiven arith.Bool) {
	s.When(isGiven.Not()).RequireZero(number.Value(), rules.BadAction, "the action takes no "+param.Name)
	if param.Words != nil {
		s.Require(number.Less(arith.Const(len(param.Words))), rules.BadAction, "there is no such "+param.Name)
	}
}
