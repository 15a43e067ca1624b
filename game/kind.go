package game

import (
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// traits are what follows from an action's kind. The circuit computes them from the
// kind's number, which is signed, so the prover cannot choose them.
type traits struct {
	resigns, timesOut  arith.Bool
	rolls, endsTurn    arith.Bool
	beforeTurns        arith.Bool
	isOpen, isUnsigned arith.Bool
	// seals holds for a seal, and isSealed for the move that it hides.
	seals, isSealed arith.Bool
	// reads holds for every use of a secret that is already hidden, and changes for those that
	// alter it, of which draws is one. commits holds if there is a new secret afterwards.
	hides, reads, changes, draws, commits arith.Bool
	// phase is the place of the kind's phase in the turn, from 1, or 0 for none.
	phase  arith.Int
	params []engine.Param

	game   *rules.Game
	isKind []arith.Bool // for each of the game's kinds
	// skipsRare holds if the action can be of no rare kind, and mayRoll unless it can then never roll.
	skipsRare, mayRoll bool
}

func isOpen(k rules.Kind) bool { return k.Open }
func isRare(k rules.Kind) bool { return k.Rare }
func draws(k rules.Kind) bool  { return k.Secret == rules.Draws }

func hasKind(g *rules.Game, property func(rules.Kind) bool) bool {
	return slices.ContainsFunc(g.Kinds, property)
}

// traitsOf requires that body is an action of this game, and returns its traits.
//
// Whatever the kind does not use must be 0. An action then has just one encoding, so a
// circuit accepts no action that a match file could not hold.
func traitsOf(s arith.Scope, g *rules.Game, body gadget.Body, skipsRare bool) traits {
	t := traits{game: g, resigns: body.Kind.Is(resignKind), timesOut: body.Kind.Is(timeoutKind)}
	t.skipsRare = skipsRare
	t.mayRoll = g.HasRolls()
	if skipsRare {
		t.mayRoll = hasKind(g, func(k rules.Kind) bool { return k.Rolls && !k.Rare })
	}
	for i, kind := range g.Kinds {
		var isKind arith.Bool // a kind that is skipped is refused below, like an unknown one
		if !skipsRare || !kind.Rare {
			isKind = body.Kind.Is(i)
		}
		place := arith.Const(1 + slices.Index(g.Phases, kind.Phase))
		t.isKind = append(t.isKind, isKind)
		t.phase = t.phase.Add(isKind.Int().Mul(place))
	}

	// An unknown kind would enable none of the game's rules, and so break none.
	everyKind := append([]arith.Bool{t.resigns, t.timesOut}, t.isKind...)
	s.Require(arith.Any(everyKind...), rules.BadAction, "the game has no such kind of action")

	// A seat past the last would pick (0, 0) as its key, which is not a point of the curve.
	s.Require(body.Seat.Less(arith.Const(g.Seats)), rules.BadAction, "the game has no such seat")

	t.params = t.readParams(s, g, body.Params)
	mayEndTurn := t.kindHas(func(k rules.Kind) bool { return k.EndsTurn == rules.Optional })
	s.When(body.EndTurn).Require(mayEndTurn, rules.BadAction, "the action takes no end_turn")

	alwaysEndsTurn := t.kindHas(func(k rules.Kind) bool { return k.EndsTurn == rules.Always })
	t.endsTurn = body.EndTurn.Or(alwaysEndsTurn)
	t.rolls = t.kindHas(func(k rules.Kind) bool { return k.Rolls })
	t.beforeTurns = t.kindHas(func(k rules.Kind) bool { return k.BeforeTurns })
	t.isOpen = t.kindHas(isOpen)
	t.isUnsigned = t.kindHas(func(k rules.Kind) bool { return k.Unsigned })
	t.readSecretUse(s, body)
	t.readSealing(s, body)
	return t
}

func (t *traits) readSecretUse(s arith.Scope, body gadget.Body) {
	t.hides = t.kindHas(func(k rules.Kind) bool { return k.Secret == rules.Hides })
	t.reads = t.kindHas(func(k rules.Kind) bool { return k.Secret == rules.Reads || k.ChangesSecret() })
	t.changes = t.kindHas(rules.Kind.ChangesSecret)
	t.draws = t.kindHas(draws)
	t.commits = t.hides.OrIfPossible(t.changes)
	for _, commitment := range body.Hidden {
		s.When(t.commits.Not()).RequireZero(commitment, rules.BadAction, "the action hides nothing")
	}
}

func (t *traits) readSealing(s arith.Scope, body gadget.Body) {
	for _, sealOrSalt := range body.Sealing {
		t.seals = t.is(action.Seal)
		t.isSealed = t.kindHas(func(k rules.Kind) bool { return k.Sealed })
		s.When(t.seals.Or(t.isSealed).Not()).RequireZero(sealOrSalt, rules.BadAction, "the action is not sealed")
	}
}

// kindHas reports whether the action is of one of the game's kinds that has a property.
func (t traits) kindHas(property func(rules.Kind) bool) arith.Bool {
	var matching []arith.Bool
	for i, kind := range t.game.Kinds {
		if property(kind) {
			matching = append(matching, t.isKind[i])
		}
	}
	return arith.Any(matching...)
}

func (t traits) is(kinds ...string) arith.Bool {
	is := t.kindHas(func(k rules.Kind) bool { return slices.Contains(kinds, k.Name) })
	if !definitionOf(t.game).JudgesForfeits() {
		return is // no rule of this game is ever enabled for a forfeit
	}
	if slices.Contains(kinds, action.Resign) {
		is = is.Or(t.resigns)
	}
	if slices.Contains(kinds, action.Timeout) {
		is = is.Or(t.timesOut)
	}
	return is
}

func (t traits) discloses(param string) arith.Bool {
	return t.kindHas(func(k rules.Kind) bool { return slices.Contains(k.Discloses, param) })
}
