package rollup

import (
	"io"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/internal/jsonfile"
)

const maxReceiptBytes = 1 << 20

var receiptFormat = jsonfile.Format{Name: ReceiptFormat, Version: 1, MaxBytes: maxReceiptBytes}

// A Receipt is a season's Groth16 proof with one player's row, or with one match and its players' rows. Nothing in
// one may be believed until [Verifier.VerifyReceipt] has accepted it.
type Receipt struct {
	Claim ReceiptClaim `json:"claim"`
	Evidence
}

// A ReceiptClaim has digests in the place of all that a receipt does not show.
type ReceiptClaim struct {
	Season game.Digest `json:"season"`
	// Terms has no setups, which SetupsRoot stands for.
	Terms      Terms       `json:"terms"`
	SetupsRoot game.Digest `json:"setups_root"`
	Counts     Counts      `json:"counts"`
	Roots      Roots       `json:"roots"`

	Players []Placed[Player] `json:"players"`
	Match   *Placed[Entry]   `json:"match,omitzero"`
	// Below is the next lower ID than the match's, which its entry names.
	Below game.Digest `json:"below,omitzero"`
}

// A Placed is an item of a tree, with the path that leads from it to the root.
type Placed[Item any] struct {
	Item  Item          `json:"item"`
	Place int           `json:"place"`
	Path  []arith.Value `json:"path"`
}

type receiptFile struct {
	jsonfile.Header
	Receipt
}

// ReadReceipt decodes a receipt file, without verifying it.
func ReadReceipt(r io.Reader) (*Receipt, error) {
	file, err := jsonfile.Read[receiptFile](r, receiptFormat)
	if err != nil {
		return nil, err
	}
	return &file.Receipt, nil
}

// Marshal returns the receipt file.
func (r *Receipt) Marshal() ([]byte, error) {
	return jsonfile.Marshal(receiptFile{receiptFormat.Header(), *r})
}

// PlayerReceipt returns the receipt of a player's row, or fails with [ErrNotFound].
func (s *Season) PlayerReceipt(key action.PublicKey) (*Receipt, error) {
	return s.receipt(func(c *ReceiptClaim, r *records) error {
		number := numberOfPlayer(r, key)
		if number == absent {
			return notFound("%s is not in the season proof", key)
		}
		c.addPlayer(r, number)
		return nil
	})
}

// MatchReceipt returns the receipt of a match, or fails with [ErrNotFound].
func (s *Season) MatchReceipt(match game.Digest) (*Receipt, error) {
	return s.receipt(func(c *ReceiptClaim, r *records) error {
		place := placeOfMatch(r, match)
		if place == absent {
			return notFound("match %s is not in the season proof", match)
		}
		e := matchTree.item(r, place)
		c.Match = &Placed[Entry]{Item: s.plainEntry(r, e), Place: place, Path: matchTree.path(r, place)}
		c.Below = e.Below.Element()
		for _, number := range e.Players[:s.game.Seats] {
			c.addPlayer(r, number.Known())
		}
		return nil
	})
}

func (c *ReceiptClaim) addPlayer(r *records, number int) {
	placed := Placed[Player]{Item: playerTree.item(r, number).plain(), Place: number, Path: playerTree.path(r, number)}
	c.Players = append(c.Players, placed)
}

func (s *Season) receipt(fill func(*ReceiptClaim, *records) error) (*Receipt, error) {
	receipt := new(Receipt)
	err := s.read(func(h head, r *records) error {
		evidence, err := h.evidence()
		if err != nil {
			return err
		}
		receipt.Evidence = evidence
		receipt.Claim = ReceiptClaim{
			Season:     h.ID,
			Terms:      h.Terms,
			SetupsRoot: s.terms.Setups.Element(),
			Counts:     h.State.Counts.plain(),
			Roots:      h.State.Roots,
		}
		receipt.Claim.Terms.Setups = nil
		return fill(&receipt.Claim, r)
	})
	if err != nil {
		return nil, err
	}
	return receipt, nil
}

// A ReceiptReport is what a verified receipt shows.
type ReceiptReport struct {
	Heading
	Rows  []Player `json:"rows"`
	Match *Entry   `json:"match,omitzero"`
}

// VerifyReceipt returns what a receipt shows of the season that it names, and fails as [Verifier.Verify] does.
//
// Alone, a receipt is only its operator's signed word. It has no roster, so it cannot show that the season did not
// start from an invented table. It is proved once [Report.CheckExtends] of a season file accepts its heading.
func (v Verifier) VerifyReceipt(r *Receipt) (*ReceiptReport, error) {
	c := r.Claim
	g, err := c.Terms.findGame(v.Games)
	if err != nil {
		return nil, invalid("%v", err)
	}
	own, err := r.Keys.own(v.Keys, g)
	if err != nil {
		return nil, err
	}
	report := &ReceiptReport{Heading: headingOf(LevelReceipt, c.Terms, c.Counts, r.Keys)}
	report.Season = c.Season
	trace := arith.Run(func(s arith.Scope) {
		err = c.checkItems(s, g.Seats)
		report.State = state{Roots: c.Roots, Counts: c.Counts.inCircuit()}.digest(s).Element()
	})
	if err != nil {
		return nil, err
	}
	if trace.Violation != nil {
		return nil, invalid("one of its numbers is out of range")
	}
	if err := r.check(own, report.Heading); err != nil {
		return nil, err
	}
	for _, p := range c.Players {
		report.Rows = append(report.Rows, p.Item)
	}
	if c.Match != nil {
		report.Match = &c.Match.Item
	}
	return report, nil
}

// checkItems checks that the terms, the rows and the match hash to the claim's roots.
func (c ReceiptClaim) checkItems(s arith.Scope, seats int) error {
	terms, err := c.Terms.fixed(c.SetupsRoot.Value())
	if err != nil || c.Terms.Setups != nil || hashOf(s, termsTag, terms) != c.Roots.Terms {
		return invalid("its terms are not the season's")
	}
	if len(c.Players) == 0 || len(c.Players) > seats || c.Match == nil && c.Below != (game.Digest{}) {
		return invalid("it is of neither one row nor one match")
	}
	numbers := map[action.PublicKey]int{}
	for _, p := range c.Players {
		r, err := c.Terms.rowOf(p.Item.Entrant)
		// A row does not hold its player's tallies, so a receipt may have none.
		isWellFormed := err == nil && p.Item.Against == nil && p.Item.hasOneSpelling()
		if !isWellFormed || !playerTree.holds(s, c.Roots.Players, p.Place, p.Item.fill(r), p.Path) {
			return invalid("the row of %s is not the season's", p.Item.Key)
		}
		numbers[p.Item.Key] = p.Place
	}
	if c.Match == nil {
		return nil
	}
	e, err := c.Match.Item.inCircuit(seats, numbers)
	if err != nil {
		return err
	}
	e.Below = c.Below.Value()
	// The top entry and the free places would read as void matches.
	isMatch := 1 <= c.Match.Place && c.Match.Place <= c.Counts.Matches
	if !isMatch || !matchTree.holds(s, c.Roots.Matches, c.Match.Place, e, c.Match.Path) {
		return invalid("match %s is not the season's", c.Match.Item.Match)
	}
	return nil
}
