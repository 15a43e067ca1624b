package game

import (
	"fmt"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// A pack proves a run of actions at once, with the steps of step.go. It saves on
// three things that only its ends need.
//
// States are hashed only there. So is the board, but for the two roots at which
// the last turn and the last phase began. And each party shows only its last
// signature, which is of a history that holds all that the party did before. The
// circuit, not the prover, picks which that is.

// packCrown is how many levels of a table a pack hashes once, not for each path.
const packCrown = 4

// NewPackCircuit returns g's pack circuit, to be compiled.
func NewPackCircuit(g *rules.Game) *Circuit {
	return newCircuit(pack{steps: []witness{blankWitness(g)}, befores: make([]Digest, 1)}.run)
}

// Pack returns the witness of one to PackSize consecutive actions. Beside a
// rejection it returns what a prover would hold who ignored it.
func Pack(transitions []*Transition) (Witness, error) {
	var actions []action.Signed
	var befores []Digest
	for _, t := range transitions {
		actions = append(actions, t.Signed)
		befores = append(befores, t.Before.digest)
	}
	return transitions[0].Before.Pack(actions, befores)
}

// Pack is the function [Pack] for the actions that follow this position, given the digest
// of the state before each. It saves replaying them one by one.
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
	packed := Witness{from.Element(), to.Element(), trace.Advice}
	if v := trace.Violation; v != nil {
		return packed, p.reject(v.Code, "in the pack that starts here, "+v.Reason)
	}
	return packed, nil
}

type pack struct {
	steps   []witness // only the first one's state and board are read
	befores []Digest  // the state that each step's signatures cover
}

// A debt is the latest history that a party must have signed, if any.
type debt struct {
	Due     rules.Bool
	History arith.Value

	before    Digest           `bits:"-"`
	signature action.Signature `bits:"-"`
}

func (p pack) run(s arith.Scope) (from, to arith.Value) {
	first := p.steps[0]
	g := p.steps[0].game
	s.Section("state")
	start := arith.Open(s, "state", first.state)
	from = start.digest(s, g)
	parties, board := first.openMatch(s, start, packCrown)

	state := start
	active := rules.Truth(true)
	boards := [][][]arith.Value{board.Words(s)}
	debts := make([]debt, g.Seats+1) // the referee's is last
	for i := range g.PackSize {
		w := idleWitness(g)
		before := Digest{}
		if i < len(p.steps) {
			w = p.steps[i]
			before = p.befores[i]
		}
		// Idle steps are a suffix.
		if i > 0 {
			wasActive := active
			active = arith.Open(s, fmt.Sprintf("active[%d]", i), rules.Truth(i < len(p.steps)))
			s.When(active).Require(wasActive, rules.BadAction, "an action follows an idle step")
		}
		s := s.When(active)
		m := w.openMove(s, state.History)
		m.requireBlank(s.Otherwise())
		w.incur(s, m, before, debts)

		next := arith.Clone(state)
		r := advance(s, g, next, arith.Value{}, board, m, m.roll(s, g, next, parties.Nonce))
		s.Section("board")
		state = arith.If(active, r.state, state)
		board = r.board
		boards = append(boards, board.Words(s))
	}

	// Whatever an idle step did to the board, no root is taken from after it.
	rootAfter := func(actions rules.Int) arith.Value {
		return board.RootOf(arith.Pick(boards, actions.Sub(start.Actions)).Get())
	}
	restore := func(root *arith.Value, firstAction rules.Int) {
		arith.Set(s.When(start.Actions.Less(firstAction)), root, rootAfter(firstAction.Sub(rules.Const(1))))
	}
	state.Board = rootAfter(state.Actions)
	restore(&state.Turn.Start, state.Turn.First)
	restore(&state.Turn.Phase.Start, state.Turn.Phase.First)

	settle(s, parties, debts)
	s.Section("state")
	return from, state.digest(s, g)
}

// idleWitness is an action of all zeros.
func idleWitness(g *rules.Game) witness {
	w := blankWitness(g)
	w.body.Kind = rules.Int{}
	return w
}

func (m move) requireBlank(s arith.Scope) {
	for _, word := range arith.Pack(s, "action", m.Body) {
		s.RequireEqual(word, arith.Value{}, rules.BadAction, "an idle step has an action")
	}
}

// incur records the signatures that a move calls for, over any earlier ones.
func (w witness) incur(s arith.Scope, m move, before Digest, debts []debt) {
	s.Section("signatures")
	signer := arith.If(m.timesOut, rules.Const(w.game.Seats), m.Seat)
	for party := range debts {
		arith.Set(s.When(signer.Is(party)), &debts[party], debt{rules.Truth(true), m.sent, before, w.signed.Signature})
		if w.game.Dice > 0 && party < w.game.Seats {
			counter := debt{rules.Truth(true), m.final, before, w.signed.Countersignature.Signature}
			arith.Set(s.When(m.rolls).When(m.other.Is(party)), &debts[party], counter)
		}
	}
}

// settle requires each party's last signature. The state in its message is mere
// advice: the history beside it fixes every state since the match began. That holds
// if the pack's first state is real, which is all that any span takes for granted.
func settle(s arith.Scope, parties parties, debts []debt) {
	s.Section("signatures")
	parties.requireReferee(s.When(debts[len(debts)-1].Due))
	for party, d := range debts {
		s := s.When(d.Due)
		name := fmt.Sprintf("last signature of party %d", party)
		key := parties.Players[min(party, len(parties.Players)-1)]
		if party == len(parties.Players) {
			// A signature check needs a real key even where it is not enabled.
			key = arith.If(d.Due, parties.Referee, key)
		}
		gadget.OpenSignature(s, name, d.signature).Require(s, key, s.AdviseIfEnabled(name+".State", d.before.Value()), d.History)
	}
}
