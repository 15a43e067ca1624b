package rollup

import (
	"crypto/sha256"

	"github.com/turnfold/turnfold/action/gadget"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
)

// This file is a season as its circuit holds it. The widths in the tags are its limits.

const (
	stateTag     arith.Tag = "season/state"
	termsTag     arith.Tag = "season/terms"
	playerTag    arith.Tag = "season/player"
	entryTag     arith.Tag = "season/entry"
	nodeTag      arith.Tag = "season/node"
	bestNodeTag  arith.Tag = "season/best"
	earlierTag   arith.Tag = "season/earlier"
	publishedTag arith.Tag = "season/published"
	orderTag     arith.Tag = "season/order"
)

// hashOf hashes a whole record, each of whose numbers must fit its width.
func hashOf[Record any](s arith.Scope, tag arith.Tag, record Record) arith.Value {
	return tag.Hash(arith.Pack(s, "", record)...)
}

// A state is a season between two steps.
type state struct {
	Roots
	Counts counts `json:"counts"`
}

func (st state) digest(s arith.Scope) arith.Value { return hashOf(s, stateTag, st) }

// knownDigest is for a state that a native run has reached.
func (st state) knownDigest() (digest game.Digest) {
	arith.Run(func(s arith.Scope) { digest = st.digest(s).Element() })
	return digest
}

// Roots are the hashes that a season's state holds.
type Roots struct {
	Terms arith.Value `json:"terms"`
	// Earlier is a chain of the states at which rounds began.
	Earlier arith.Value `json:"earlier"`
	// These are the roots of the trees of rows, of tallies and of entries.
	Players arith.Value `json:"players"`
	Pairs   arith.Value `json:"pairs"`
	Matches arith.Value `json:"matches"`
}

// counts is [Counts] in the circuit.
type counts struct {
	Players  arith.Int `json:"players" bits:"16"`
	Admitted arith.Int `json:"admitted" bits:"16"`
	Matches  arith.Int `json:"matches" bits:"24"`
	Voids    arith.Int `json:"voids" bits:"24"`
	Rulings  arith.Int `json:"rulings" bits:"24"`
	Rounds   arith.Int `json:"rounds" bits:"24"`
}

// fixedTerms is [Terms] in the circuit. The game is not among them, since each game has its own step circuit.
type fixedTerms struct {
	Context  arith.Value
	Operator gadget.Point
	Referee  gadget.Point // (0, 0) if there is none
	// Setups is the root of the tree of how a match may start.
	Setups arith.Value
	Limit  arith.Int `bits:"20"`
}

// A row is one player, with their totals.
type row struct {
	Key    gadget.Point `json:"point"`
	Name   arith.Value  `json:"name_digest"`
	Played arith.Int    `json:"played" bits:"21"`
	// Total is for a game for two.
	Total tally `json:"total"`
	// These are for a solo game. Best is the root of a tree that has the score of each attempt, or 0 if it is void.
	Attempts arith.Int `json:"attempts" bits:"20"`
	Best     bestNode  `json:"best"`

	// Entrant is what Key and Name stand for.
	Entrant Entrant `json:"entrant" bits:"-"`
}

// newRow returns the row of a player who has not played.
func newRow(key gadget.Point, name arith.Value) row {
	return row{Key: key, Name: name, Best: scoreTree.emptyRoot()}
}

func nameDigest(name string) arith.Value { return arith.ElementOf(sha256.Sum256([]byte(name))).Value() }

// A tally is one player's results against another, or against all.
type tally struct {
	Wins   arith.Int `json:"wins" bits:"21"`
	Draws  arith.Int `json:"draws" bits:"21"`
	Losses arith.Int `json:"losses" bits:"21"`
}

func (t tally) played() arith.Int { return t.Wins.Add(t.Draws).Add(t.Losses) }

// replace returns the tally with one part of it taken out, and another put in.
func (t tally) replace(out, in tally) tally {
	return tally{
		Wins:   t.Wins.Sub(out.Wins).Add(in.Wins),
		Draws:  t.Draws.Sub(out.Draws).Add(in.Draws),
		Losses: t.Losses.Sub(out.Losses).Add(in.Losses),
	}
}

// A pairGroup has as many tallies as fit one element, which saves a verifier most of its hashing. Each is that of
// the player with the higher number.
type pairGroup [1 << pairGroupBits]tally

const pairGroupBits = 2

// An entry is one match. Entries are in the order in which they came, and each also names the next lower match ID.
// So one entry shows that no match lies between those two IDs.
type entry struct {
	Match arith.Value `json:"match"`
	Below arith.Value `json:"below"`
	// Players has their numbers, by seat. A solo match also has its number among its player's attempts.
	Players [maxSeats]arith.Int `json:"players" bits:"16"`
	Attempt arith.Int           `json:"attempt" bits:"20"`
	// Result is a solo match's score, or else the winning seat or [draw].
	Result arith.Int `json:"result" bits:"24"`
	// Counts holds unless the match is void. Ruled holds once the operator has said what its result is.
	Counts arith.Bool `json:"counts"`
	Ruled  arith.Bool `json:"ruled"`
}

const (
	maxSeats = 2
	draw     = 2
)

// topEntry is at place 0. It is no match, and is above every match ID.
func topEntry() entry { return entry{Match: arith.Const(-1).Value()} }

// tallyOf returns what a match for two adds to the tally of a seat.
func (e entry) tallyOf(seat int) tally {
	return tally{
		Wins:   e.Counts.And(e.Result.Is(seat)).Int(),
		Draws:  e.Counts.And(e.Result.Is(draw)).Int(),
		Losses: e.Counts.And(e.Result.Is(1 - seat)).Int(),
	}
}

// A bestNode also has the highest score under it, so that a void brings back its player's next best.
type bestNode struct {
	Hash  arith.Value `json:"hash"`
	Score arith.Int   `json:"score" bits:"24"`
}

// An attempt is a leaf of a player's tree of scores.
type attempt struct {
	Score arith.Int `json:"score" bits:"24"`
}

// The season's trees. Each has a fixed depth, so a leaf cannot pass for a node.
var (
	setupTree  = newTree("setups", 6, setupLeaf, parent)
	playerTree = newTree("players", 16, playerLeaf, parent)
	matchTree  = newTree("matches", 24, matchLeaf, parent)
	pairTree   = newTree("pairs", 29, pairLeaf, parent)
	scoreTree  = newTree("scores", 20, scoreLeaf, bestParent)
)

func parent(_ arith.Scope, left, right arith.Value) arith.Value { return nodeTag.Hash(left, right) }

func setupLeaf(_ arith.Scope, start arith.Value) arith.Value { return start }

func playerLeaf(s arith.Scope, r row) arith.Value { return hashOf(s, playerTag, r) }

func matchLeaf(s arith.Scope, e entry) arith.Value { return hashOf(s, entryTag, e) }

func pairLeaf(s arith.Scope, group pairGroup) arith.Value { return arith.Pack(s, "", group)[0] }

func scoreLeaf(_ arith.Scope, a attempt) bestNode { return bestNode{Score: a.Score} }

// bestParent hashes both children's scores, so the prover has no say in the highest.
func bestParent(s arith.Scope, left, right bestNode) bestNode {
	return bestNode{Hash: hashOf(s, bestNodeTag, [2]bestNode{left, right}), Score: left.Score.Max(right.Score)}
}
