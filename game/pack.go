package game

import (
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/engine"
	"github.com/turnfold/turnfold/rules"
)

// A pack is one leaf for up to PackSize consecutive actions. It judges each of them with
// the functions that judge a single action, and reaches the same last state. It is
// cheaper because it leaves out three kinds of work, each for a reason of its own.
//
//  1. It hashes only the first state and the last. Each state between is computed by
//     the circuit from the one before, so the prover has no say in it.
//  2. It hashes the board only for the roots in those two states. See [fillInRoots].
//  3. It verifies one signature for each party, not one for each action. See
//     [requireLastSignatures]. The author of an open action is no party, and is checked each time.
//
// A rare kind of action can be only the first of a pack, so the other steps leave out its rules.
// A circuit has a fixed size, so a short pack ends in idle steps. See [pack.openIsActive].

// packTableLevels is how many levels of a table a pack hashes once, not for each path.
const packTableLevels = 4

// NewPackCircuit returns g's pack circuit, to be compiled.
func NewPackCircuit(g *rules.Game) *Circuit {
	shape := pack{steps: []witness{blankWitness(g)}, befores: make([]Digest, 1)}
	return newCircuit(shape.run)
}

// PackLength returns how many of these actions, from the first, the next pack holds. That is
// up to the game's PackSize, and stops short of a rare kind of action, which starts a pack.
func PackLength(g *rules.Game, actions []action.Signed) int {
	length := min(g.PackSize, len(actions))
	for i := 1; i < length; i++ {
		if kind, _ := g.Kind(actions[i].Kind); kind.Rare {
			return i
		}
	}
	return length
}

// Pack returns the witness of one to [PackLength] actions that follow this position, given
// the digest of the state before each. Beside a rejection it returns what a prover
// would hold who ignored it.
func (p *Position) Pack(actions []action.Signed, befores []Digest) (Witness, error) {
	if p.game.HasSecrets() || len(actions) > p.game.PackSize {
		return Witness{}, fmt.Errorf("game: %d actions of %s cannot be packed", len(actions), p.game.Name)
	}
	if len(actions) == 0 || len(actions) != len(befores) {
		return Witness{}, fmt.Errorf("game: a pack of %d actions has %d states", len(actions), len(befores))
	}
	whole := pack{befores: befores}
	for _, a := range actions {
		w, err := p.witness(a)
		if err != nil {
			return Witness{}, err
		}
		whole.steps = append(whole.steps, w)
	}

	var from, to arith.Value
	trace := arith.Run(func(s arith.Scope) { from, to = whole.run(s) })
	packed := Witness{From: from.Element(), To: to.Element(), Advice: trace.Advice}
	if v := trace.Violation; v != nil {
		return packed, p.reject(v.Code, "in the pack that starts here, "+v.Reason)
	}
	return packed, nil
}

// A pack is what a prover knows of consecutive actions.
type pack struct {
	steps   []witness // only the first one's state and board are read
	befores []Digest  // the state that each step's signatures cover
}

// run is the pack's statement. It returns the digests of its first and last states.
func (p pack) run(s arith.Scope) (from, to arith.Value) {
	first := p.steps[0]
	g := first.game
	s.Section("state")
	start := arith.Open(s, "state", first.state)
	from = start.digest(s, g)
	parties, board := first.openMatch(s, start, packTableLevels)

	state := start
	isActive := arith.Truth(true)                 // the first step always is
	boards := []engine.PackedBoard{board.Pack(s)} // boards[i] is the board after i steps
	due := make([]dueSignature, g.Seats+1)        // by seat, and then the referee's
	for i := range g.PackSize {
		if i > 0 {
			isActive = p.openIsActive(s, i, isActive)
		}
		active := s.When(isActive)
		w, before := p.stepAt(i)
		w.skipsRare = i > 0 && hasKind(g, isRare)
		m := w.openMove(active, state)
		m.requireBlank(active.Otherwise(), g)
		w.requireAuthor(active, m, state.Match)
		w.noteDueSignatures(active, m, before, due)

		next := arith.Clone(state)
		rolled := m.roll(active, g, next, parties.Nonce)
		var unknownRoot arith.Value
		r := advance(active, g, next, unknownRoot, board, m, rolled)

		// No rule is enabled in an idle step, so the state that it gives is thrown away.
		s.Section("board")
		state = arith.If(isActive, r.state, state)
		board = r.board
		boards = append(boards, board.Pack(active))
	}

	fillInRoots(s, &state, start.Actions, board, boards)
	requireLastSignatures(s, parties, due)
	s.Section("state")
	return from, state.digest(s, g)
}

// stepAt returns the witness of step i, and the digest of the state before it. Both are
// zeros for an idle step.
func (p pack) stepAt(i int) (witness, Digest) {
	if i < len(p.steps) {
		return p.steps[i], p.befores[i]
	}
	return idleWitness(p.steps[0].game), Digest{}
}

// idleWitness has an action that is all zeros.
func idleWitness(g *rules.Game) witness {
	idle := blankWitness(g)
	idle.body.Kind = arith.Const(0)
	return idle
}

// openIsActive takes as advice whether step i holds an action.
//
// A step may be active only if the one before it was. So the active steps come first,
// and the board after n actions is the board after n steps, as [fillInRoots] assumes.
func (p pack) openIsActive(s arith.Scope, i int, wasActive arith.Bool) arith.Bool {
	isActive := arith.Open(s, fmt.Sprintf("active[%d]", i), arith.Truth(i < len(p.steps)))
	s.When(isActive).Require(wasActive, rules.BadAction, "an action follows an idle step")
	return isActive
}

// requireBlank requires that the move is all zeros, so that an idle step leaves the
// prover nothing to choose.
func (m move) requireBlank(s arith.Scope, g *rules.Game) {
	blank := arith.Pack(s, "action", idleWitness(g).body)
	for i, word := range arith.Pack(s, "action", m.Body) {
		s.RequireEqual(word, blank[i], rules.BadAction, "an idle step has an action")
	}
}

// fillInRoots sets the three roots of the board that the pack's last state holds: the
// present one, and those at which the latest turn and the latest phase began.
//
// No rule reads these roots, so the steps could run without them. Each is now hashed
// from a board that the circuit itself computed, picked by a count in the state. No
// count is past the last action, so no root is of a board that an idle step touched.
func fillInRoots(s arith.Scope, last *State, actionsBefore arith.Int, shape engine.Board, boards []engine.PackedBoard) {
	rootAfter := func(actions arith.Int) arith.Value {
		steps := actions.Sub(actionsBefore)
		return shape.RootOf(arith.Pick(boards, steps).Get())
	}
	// A turn or phase that began before the pack keeps its root from the first state.
	fillInStart := func(start *arith.Value, firstAction arith.Int) {
		beganInPack := s.When(actionsBefore.Less(firstAction))
		arith.Set(beganInPack, start, rootAfter(firstAction.Sub(arith.Const(1))))
	}
	last.Board = rootAfter(last.Actions)
	fillInStart(&last.Turn.Start, last.Turn.First)
	fillInStart(&last.Turn.Phase.Start, last.Turn.Phase.First)
}

// A dueSignature is the latest signature that the pack has called for from one party.
type dueSignature struct {
	IsDue   arith.Bool
	History arith.Value // that the party must have signed

	// These are for the native run, which gives them as advice.
	state     Digest           `bits:"-"`
	signature action.Signature `bits:"-"`
}

// noteDueSignatures records the signatures that a move calls for, which are those that
// [witness.authenticate] would verify. Each replaces its party's earlier one. So it is
// the circuit, and not the prover, that decides which signature is a party's last.
func (w witness) noteDueSignatures(s arith.Scope, m move, before Digest, due []dueSignature) {
	s.Section("signatures")
	signature := dueSignature{IsDue: arith.Truth(true), History: m.sent, state: before, signature: w.signed.Signature}
	countersignature := signature
	countersignature.History = m.final
	countersignature.signature = w.signed.Countersignature.Signature

	referee := w.game.Seats
	signer := arith.If(m.timesOut, arith.Const(referee), m.Seat)
	signs := m.whereSigned(s)
	for party := range due {
		arith.Set(signs.When(signer.Is(party)), &due[party], signature)
		if m.mayRoll && party < rollingParties(w.game) {
			countersigns := s.When(m.rolls).When(m.countersigner.Is(party))
			arith.Set(countersigns, &due[party], countersignature)
		}
	}
}

// requireLastSignatures verifies the last signature that is due from each party.
//
// Why the last is enough. A history is a hash chain that starts at the match ID and
// takes in every action and reveal. The circuit computed the history that the party must
// have signed, and it holds every earlier action of the pack. An honest party signs a
// history only after it has replayed it and verified every signature in it. So if a
// prover forged or altered any action in that party's name, the party has signed no
// history that holds it, and the prover has no last signature to give.
//
// Why the state need not be checked. A party signs a state's digest beside the history,
// but the pack does not hash the states between its ends, so that digest is unchecked
// advice. The rules are deterministic, so the history alone fixes every state of the
// match. If the pack's first state is one that its history leads to, then so is each
// later one. No leaf shows that of its own first state: a chain of leaves from the
// start of the match does.
//
// So a pack shows that each party agreed to every action in its name. It does not show
// that the earlier signatures in a match file are valid. A replay checks those.
func requireLastSignatures(s arith.Scope, parties parties, due []dueSignature) {
	s.Section("signatures")
	referee := len(parties.Players)
	parties.requireReferee(s.When(due[referee].IsDue))
	for seat, key := range parties.Players {
		due[seat].require(s, seat, key)
	}

	// A signature check needs a real key even where it is not enabled, and a match may
	// have no referee. Unless the referee's signature is due, the last seat's key stands in.
	key := arith.If(due[referee].IsDue, parties.Referee, parties.Players[referee-1])
	due[referee].require(s, referee, key)
}

// require verifies the signature, if it is due, under the party's key.
func (d dueSignature) require(s arith.Scope, party int, key gadget.Point) {
	s = s.When(d.IsDue)
	name := fmt.Sprintf("last signature of party %d", party)
	signature := gadget.OpenSignature(s, name, d.signature)
	state := s.AdviseIfEnabled(name+".State", d.state.Value())
	signature.Require(s, key, state, d.History)
}
