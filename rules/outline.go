package rules

import (
	"fmt"
	"slices"

	"github.com/turnfold/turnfold/action"
)

// An Outline is the part of a game that is data.
type Outline struct {
	// Name is in lower-case letters, digits and underscores, like all names here.
	Name string
	// Title is its name for people, and About tells a newcomer in a few sentences what it is, how to
	// play it on a page and how it is won. Web pages show both, and both are optional.
	Title, About string
	// Version, from 1, must rise with any change to the rules.
	Version int
	// Seats is the number of players, from 1 to [MaxSeats].
	Seats int
	// Phases are the parts of a turn, in order. There are up to 15, and any may be empty.
	Phases []string
	// Params are the numbers that actions carry.
	Params []Param
	// Kinds are what players can do. There are up to 254, and their order is part
	// of what is signed.
	Kinds []Kind
	// Dice is how many six-sided dice a kind that rolls is given, up to 12. It may be 0 if
	// the rules use only [Step.Random]. In a game of one seat, the referee rolls with the player.
	Dice int
	// Eliminates lets a seat go out while the others play on, by [Step.Eliminate], by
	// resigning or by a timeout. The match ends when one seat is left.
	Eliminates bool
	// Unranked is for a match that nobody wins, such as a lottery. Its scores only say which of
	// two endings stands: the one with the higher total.
	Unranked bool
	// PackSize is how many actions one proof of a pack holds, or 0 for 32. The best
	// is the most with which the pack's constraints stay under a power of two.
	PackSize int
}

// MaxSeats is the most players that a game may have.
const MaxSeats = 8

// A Param is a number from 0 to 2^Bits − 1, with Bits from 1 to 30.
type Param struct {
	Name string
	Bits int
	// Signed makes its range −2^(Bits−1) to 2^(Bits−1) − 1.
	Signed bool
	// Length, from 1 to 1,024, makes it a list of so many such numbers. With MayBeShorter, an
	// action may give fewer, or none.
	Length       int
	MayBeShorter bool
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
	// Sealed marks a simultaneous move, which is legal only after [Step.AwaitAll]. Whether it
	// is legal must not depend on the moves that are revealed before it.
	Sealed bool
	// Open marks an action that anyone may sign, and that the awaited seat then puts in the
	// match. See [Step.Author]. The seat could put it in twice, so the rules must refuse that.
	Open bool
	// Unsigned marks a step with no parameters that anyone can add, with no key. Wherever it is
	// legal nothing else may be, or the match could have two histories and nobody to blame. So a game
	// with elimination, where a seat may resign and the match go on, has none.
	Unsigned bool
	// Rare marks a kind that comes once or twice in a match. It starts a new pack, whose later
	// steps pay nothing for its dice, nor for the random numbers that its rules take.
	Rare bool
}

// An Ending says whether a kind of action ends the turn.
type Ending int

// The endings.
const (
	Never    Ending = iota // the turn goes on, unless the rules call [Step.EndTurn]
	Optional               // it ends if the action has end_turn
	Always                 // it ends
)

// A SecretUse is what a kind of action does with its player's secret.
type SecretUse int

// The uses.
const (
	Public  SecretUse = iota // it does not use it
	Hides                    // it commits to a new one, in place of any other
	Reads                    // it is judged against the one that is hidden
	Changes                  // it reads it, and the rules then alter it
	Draws                    // it changes it, with random numbers that only its owner sees
)

// ChangesSecret reports whether the rules alter the secret in an action of this kind.
func (k Kind) ChangesSecret() bool { return k.Secret == Changes || k.Secret == Draws }

// HasSecrets reports whether any kind of action uses a secret.
func (o *Outline) HasSecrets() bool {
	return slices.ContainsFunc(o.Kinds, func(k Kind) bool { return k.Secret != Public })
}

// HasChangingSecrets reports whether the rules ever alter a secret.
func (o *Outline) HasChangingSecrets() bool { return slices.ContainsFunc(o.Kinds, Kind.ChangesSecret) }

// HasRolls reports whether seats commit to dice secrets.
func (o *Outline) HasRolls() bool {
	return o.Dice > 0 || slices.ContainsFunc(o.Kinds, func(k Kind) bool { return k.Rolls })
}

// RefereeRolls reports whether a match needs a referee, as the other party to its one seat's rolls.
func (o *Outline) RefereeRolls() bool { return o.Seats == 1 && o.HasRolls() }

// HasSealedMoves reports whether the game has simultaneous moves.
func (o *Outline) HasSealedMoves() bool {
	return slices.ContainsFunc(o.Kinds, func(k Kind) bool { return k.Sealed })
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

// paramIndex returns the place of a declared parameter.
func (o *Outline) paramIndex(name string) int {
	i := slices.IndexFunc(o.Params, func(p Param) bool { return p.Name == name })
	if i < 0 {
		panic(fmt.Sprintf("rules: parameter %q is not declared", name))
	}
	return i
}

// discloses reports whether any kind of action discloses a parameter.
func (o *Outline) discloses(param string) bool {
	return slices.ContainsFunc(o.Kinds, func(k Kind) bool { return slices.Contains(k.Discloses, param) })
}
