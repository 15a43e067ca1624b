package game

import (
	"slices"

	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// traits are what follows from an action's kind. The circuit computes them from the
// kind's number, which is signed, so the prover cannot choose them.
type traits struct {
	resigns, timesOut arith.Bool
	rolls, endsTurn   arith.Bool
	hides, reads      arith.Bool
	beforeTurns       arith.Bool
	// phase is the place of the kind's phase in the turn, from 1, or 0 for none.
	phase arith.Int

	kinds  []rules.Kind // the game's
	isKind []arith.Bool // for each of those
}

// traitsOf requires that body is an action of this game, and returns its traits.
//
// Whatever the kind does not use must be 0. An action then has just one encoding, so a
// circuit accepts no action that a match file could not hold.
func traitsOf(s arith.Scope, g *rules.Game, body gadget.Body) traits {
	t := traits{kinds: g.Kinds, resigns: body.Kind.Is(resignKind), timesOut: body.Kind.Is(timeoutKind)}
	for i, kind := range g.Kinds {
		isKind := body.Kind.Is(i)
		place := arith.Const(1 + slices.Index(g.Phases, kind.Phase))
		t.isKind = append(t.isKind, isKind)
		t.phase = t.phase.Add(isKind.Int().Mul(place))
	}

	// An unknown kind would enable none of the game's rules, and so break none.
	everyKind := append([]arith.Bool{t.resigns, t.timesOut}, t.isKind...)
	s.Require(arith.Any(everyKind...), rules.BadAction, "the game has no such kind of action")

	// A seat past the last would pick (0, 0) as its key, which is not a point of the curve.
	s.Require(body.Seat.Less(arith.Const(g.Seats)), rules.BadAction, "the game has no such seat")

	for i, param := range g.Params {
		t.requireParam(s, param, body.Params[i].Int)
	}
	mayEndTurn := t.kindHas(func(k rules.Kind) bool { return k.EndsTurn == rules.Optional })
	s.When(body.EndTurn).Require(mayEndTurn, rules.BadAction, "the action takes no end_turn")

	alwaysEndsTurn := t.kindHas(func(k rules.Kind) bool { return k.EndsTurn == rules.Always })
	t.endsTurn = body.EndTurn.Or(alwaysEndsTurn)
	t.rolls = t.kindHas(func(k rules.Kind) bool { return k.Rolls })
	t.beforeTurns = t.kindHas(func(k rules.Kind) bool { return k.BeforeTurns })
	t.hides = t.kindHas(func(k rules.Kind) bool { return k.Secret == rules.Hides })
	t.reads = t.kindHas(func(k rules.Kind) bool { return k.Secret == rules.Reads })
	for _, commitment := range body.Hidden {
		s.When(t.hides.Not()).RequireZero(commitment, rules.BadAction, "the action hides nothing")
	}
	return t
}

// requireParam requires that a parameter is 0 unless the kind carries it, and that it
// is one of its words if it has any.
func (t traits) requireParam(s arith.Scope, param rules.Param, value arith.Int) {
	isCarried := t.kindHas(func(k rules.Kind) bool { return slices.Contains(paramsCarriedBy(k), param.Name) })
	s.When(isCarried.Not()).RequireZero(value.Value(), rules.BadAction, "the action takes no "+param.Name)
	if param.Words != nil {
		s.Require(value.Less(arith.Const(len(param.Words))), rules.BadAction, "there is no such "+param.Name)
	}
}

// kindHas reports whether the action is of one of the game's kinds that has a property.
func (t traits) kindHas(property func(rules.Kind) bool) arith.Bool {
	var matching []arith.Bool
	for i, kind := range t.kinds {
		if property(kind) {
			matching = append(matching, t.isKind[i])
		}
	}
	return arith.Any(matching...)
}

func (t traits) is(kinds ...string) arith.Bool {
	return t.kindHas(func(k rules.Kind) bool { return slices.Contains(kinds, k.Name) })
}

func (t traits) discloses(param string) arith.Bool {
	return t.kindHas(func(k rules.Kind) bool { return slices.Contains(k.Discloses, param) })
}
