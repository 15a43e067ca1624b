package rollup

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/standings"
)

// The formats of the two kinds of file, as their "format" field gives them.
const (
	ProofFormat   = "turnfold-season"
	ReceiptFormat = "turnfold-season-receipt"
)

var proofFormat = jsonfile.Format{Name: ProofFormat, Version: 1, MaxBytes: aggregator.MaxProofBytes}

// A Proof is a season's table, and one Groth16 proof of it. Nothing in one may be believed until [Verifier.Verify]
// has accepted it.
type Proof struct {
	Claim Claim `json:"claim"`
	Evidence
}

// A Claim is all of a season's state but the matches themselves.
type Claim struct {
	Terms  Terms  `json:"terms"`
	Counts Counts `json:"counts"`
	// Players are in the order in which they joined, and a player's number is their index.
	Players     []Player    `json:"players"`
	MatchesRoot game.Digest `json:"matches_root"`
	Earlier     Earlier     `json:"earlier"`
}

// Counts say how many steps of each kind a season has had.
type Counts struct {
	// Players counts the whole roster, and Admitted those whom the operator added after the start.
	Players  int `json:"players"`
	Admitted int `json:"admitted"`
	// Matches counts all that were taken in, even if they are now void.
	Matches int `json:"matches"`
	// Voids and Rulings count the operator's amendments. To undo a void is a ruling.
	Voids   int `json:"voids"`
	Rulings int `json:"rulings"`
	Rounds  int `json:"rounds"`
}

func (c counts) plain() Counts {
	return Counts{
		Players:  c.Players.Known(),
		Admitted: c.Admitted.Known(),
		Matches:  c.Matches.Known(),
		Voids:    c.Voids.Known(),
		Rulings:  c.Rulings.Known(),
		Rounds:   c.Rounds.Known(),
	}
}

func (c Counts) inCircuit() counts {
	return counts{
		Players:  arith.Const(c.Players),
		Admitted: arith.Const(c.Admitted),
		Matches:  arith.Const(c.Matches),
		Voids:    arith.Const(c.Voids),
		Rulings:  arith.Const(c.Rulings),
		Rounds:   arith.Const(c.Rounds),
	}
}

// A Player is one row of a season's table.
type Player struct {
	Entrant
	standings.Record
	// Solo is there once a player of a solo game has made an attempt.
	Solo *Solo `json:"solo,omitzero"`
	// Against has the player's tally against each opponent who has a lower number, by that number.
	Against map[int]Tally `json:"against,omitzero"`
}

// Solo is what a solo player has done. Attempts counts void matches too, and BestScore is 0 if all are void.
type Solo struct {
	Attempts   int         `json:"attempts"`
	BestScore  int         `json:"best_score"`
	ScoresRoot game.Digest `json:"scores_root"`
}

func (r row) plain() Player {
	p := Player{Entrant: r.Entrant, Record: r.Total.plain().record()}
	p.Played = r.Played.Known()
	if attempts := r.Attempts.Known(); attempts > 0 {
		p.Solo = &Solo{Attempts: attempts, BestScore: r.Best.Score.Known(), ScoresRoot: r.Best.Hash.Element()}
	}
	return p
}

// hasOneSpelling is false of a row that has scores and no attempt, which could hash as one without them does.
func (p Player) hasOneSpelling() bool { return p.Solo == nil || p.Solo.Attempts != 0 }

// fill returns a new player's row with the totals of p.
func (p Player) fill(r row) row {
	r.Played = arith.Const(p.Played)
	r.Total = Tally{Wins: p.Wins, Draws: p.Draws, Losses: p.Losses}.inCircuit()
	if p.Solo != nil {
		r.Attempts = arith.Const(p.Solo.Attempts)
		r.Best = bestNode{Hash: p.Solo.ScoresRoot.Value(), Score: arith.Const(p.Solo.BestScore)}
	}
	return r
}

// A Tally is one player's results against another. As text it is wins, draws and losses, such as "3-0-1".
type Tally struct{ Wins, Draws, Losses int }

// MarshalText implements [encoding.TextMarshaler].
func (t Tally) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%d-%d-%d", t.Wins, t.Draws, t.Losses), nil
}

// UnmarshalText accepts only what MarshalText returns.
func (t *Tally) UnmarshalText(text []byte) error {
	parts := strings.SplitN(string(text), "-", 4)
	numbers := []*int{&t.Wins, &t.Draws, &t.Losses}
	if len(parts) != len(numbers) {
		return errTally
	}
	for i, part := range parts {
		n, err := strconv.Atoi(part)
		if err != nil || strconv.Itoa(n) != part {
			return errTally
		}
		*numbers[i] = n
	}
	return nil
}

var errTally = errors.New(`expected wins, draws and losses, such as "3-0-1"`)

func (t Tally) record() standings.Record {
	return standings.Record{Played: t.Wins + t.Draws + t.Losses, Wins: t.Wins, Draws: t.Draws, Losses: t.Losses}
}

func (t Tally) inCircuit() tally {
	return tally{Wins: arith.Const(t.Wins), Draws: arith.Const(t.Draws), Losses: arith.Const(t.Losses)}
}

func (t tally) plain() Tally {
	return Tally{Wins: t.Wins.Known(), Draws: t.Draws.Known(), Losses: t.Losses.Known()}
}

// MaxEarlier is how many rounds back a file can show that it extends another. It bounds the file's size.
const MaxEarlier = 256

// Earlier opens the end of the chain of states at which rounds began.
type Earlier struct {
	// Before is the chain up to the first of States, which are the oldest first.
	Before game.Digest   `json:"before"`
	States []game.Digest `json:"states"`
}

func (e Earlier) with(state game.Digest) Earlier {
	e.States = append(slices.Clone(e.States), state)
	if len(e.States) > MaxEarlier {
		e.Before = Earlier{Before: e.Before, States: e.States[:1]}.chain().Element()
		e.States = e.States[1:]
	}
	return e
}

func (e Earlier) chain() arith.Value {
	chain := e.Before.Value()
	for _, state := range e.States {
		chain = earlierTag.Hash(chain, state.Value())
	}
	return chain
}

type proofFile struct {
	jsonfile.Header
	Proof
}

// ReadProof decodes a season file, without verifying it.
func ReadProof(r io.Reader) (*Proof, error) {
	file, err := jsonfile.Read[proofFile](r, proofFormat)
	if err != nil {
		return nil, err
	}
	return &file.Proof, nil
}

// Marshal returns the season file.
func (p *Proof) Marshal() ([]byte, error) {
	return jsonfile.Marshal(proofFile{proofFormat.Header(), *p})
}

// Proof returns the season proof so far. It fails with [ErrNotFound] until the first round.
func (s *Season) Proof() (*Proof, error) {
	var p *Proof
	err := s.read(func(h head, r *records) error {
		evidence, err := h.evidence()
		p = &Proof{Claim: h.claim(r), Evidence: evidence}
		return err
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

func (h head) claim(r *records) Claim {
	c := Claim{
		Terms:       h.Terms,
		Counts:      h.State.Counts.plain(),
		MatchesRoot: h.State.Matches.Element(),
		Earlier:     h.Earlier,
	}
	for _, stored := range playerTree.itemsAfter(r, -1) {
		c.Players = append(c.Players, stored.plain())
	}
	// The pairs come in order of their higher player.
	high := 1
	for index, group := range pairTree.itemsAfter(r, -1) {
		for i, stored := range group {
			pair := index*len(group) + i
			for pairNumber(high+1, 0) <= pair {
				high++
			}
			if t := stored.plain(); t != (Tally{}) && high < len(c.Players) {
				c.Players[high].setAgainst(pair-pairNumber(high, 0), t)
			}
		}
	}
	return c
}

func (p *Player) setAgainst(opponent int, t Tally) {
	if p.Against == nil {
		p.Against = map[int]Tally{}
	}
	p.Against[opponent] = t
}

func pairNumber(high, low int) int {
	return twicePairNumber(arith.Const(high), arith.Const(low)).Known() / 2
}
