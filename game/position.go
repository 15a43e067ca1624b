package game

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// A Position is a match at one moment, with its whole board. It never changes:
// applying an action gives another.
type Position struct {
	*matchInfo
	state    State
	digest   Digest
	board    engine.Board
	seedUses []seedUse // by seat, and then the referee's
	reason   string
}

// matchInfo is what all positions of a match share.
type matchInfo struct {
	game     *rules.Game
	setup    Setup
	parties  parties
	verifier ActionVerifier // for the proofs of secret actions
}

// Game returns the rules in play.
func (p *Position) Game() *rules.Game { return p.game }

// Match returns the match ID.
func (p *Position) Match() Digest { return p.state.Match.Element() }

// Players returns the players' keys, by seat.
func (p *Position) Players() []action.PublicKey { return p.setup.playerKeys() }

// State returns the state.
func (p *Position) State() State { return arith.Clone(p.state) }

// Digest returns the digest of the state.
func (p *Position) Digest() Digest { return p.digest }

// Actions returns the number of actions so far.
func (p *Position) Actions() int { return p.state.Actions.Known() }

// Turns returns the number of completed turns.
func (p *Position) Turns() int { return p.state.Turns.Known() }

// Awaited returns the seat whose move it is, if the match is not over.
func (p *Position) Awaited() int { return p.state.Awaited.Known() }

// Outcome returns the result so far.
func (p *Position) Outcome() Outcome { return p.state.outcomeIn(p.game) }

// View returns the board as its game shows it to programs.
func (p *Position) View() (jsontext.Value, error) { return definitionOf(p.game).View(p.board) }

// Describe returns the board as its game shows it to people.
func (p *Position) Describe() string { return definitionOf(p.game).Describe(p.board) }

// Draw returns the board as its game draws it, or nil if the game has no picture.
func (p *Position) Draw() *rules.Picture { return definitionOf(p.game).Draw(p.board) }

// Setup returns what the players agreed to.
func (p *Position) Setup() Setup { return p.setup }

// kindOf returns an action's kind. One that the game does not have is all zeros here,
// and is refused when the action is encoded.
func (p *Position) kindOf(a action.Action) rules.Kind {
	kind, _ := p.game.Kind(a.Kind)
	return kind
}

// A seedUse says which of the values that a seat's seed derives are in use.
type seedUse struct {
	rolls      int           // how many dice secrets it has revealed
	hiddenAt   int           // the nonce of the action that last hid or changed its secret, which picks the salt
	sealedAt   int           // likewise for its latest seal
	lastChange *secretChange // of the secret that it last hid, or nil
}

// seedUseOf is zero for a seat that the game does not have, which the rules refuse.
func (p *Position) seedUseOf(seat int) seedUse {
	if seat < 0 || seat >= len(p.seedUses) {
		return seedUse{}
	}
	return p.seedUses[seat]
}
