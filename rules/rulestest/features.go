package rulestest

import (
	"maps"
	"math"
	"slices"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/arith"
	"github.com/turnfold/turnfold/rules"
)

// This file has the cheats that the kit tries on each mechanism that a game declares.

// cheatsPerKind limits how many actions of one kind in a match are put to those cheats.
const cheatsPerKind = 4

// tryCheats tries each cheat that bears on a legal action, which h is about to play.
func (k *Kit) tryCheats(h *game.Hotseat, a rules.Action) {
	k.t.Helper()
	p := h.Position
	signed, party, err := h.Sign(a)
	if err != nil {
		k.t.Fatal(err)
	}
	kind, _ := k.game.Kind(signed.Kind)
	k.tryExtremeNumbers(h, a)
	if kind.Open {
		k.tryOpenCheats(h, signed, party)
	}
	if kind.Sealed {
		k.trySealCheats(h, a, signed, party)
	}
	if kind.ChangesSecret() {
		altered := signed
		altered.Commitment = plusOne(signed.Commitment)
		k.expectIllegal(p, k.SignAgain(p, altered, party), party, "another secret than the rules give")
	}
	if kind.Unsigned {
		k.expectNoOtherAction(h, kind)
	}
	if k.game.Eliminates {
		k.tryResignations(h)
	}
}

// SignAgain returns an action that has been altered, with party's signature of it as it now
// is. So only the rules can refuse it. It is not for an action that rolls.
func (k *Kit) SignAgain(p *game.Position, altered action.Signed, party game.Party) action.Signed {
	k.t.Helper()
	forced, err := p.Force(altered, party)
	if forced == nil {
		k.t.Fatal(err)
	}
	history := forced.After.State().History.Element()
	altered.Signature, err = party.Sign(action.Message{State: p.Digest(), History: history})
	if err != nil {
		k.t.Fatal(err)
	}
	return altered
}

func (k *Kit) expectIllegal(p *game.Position, a action.Signed, party game.Party, cheat string) {
	k.t.Helper()
	if k.Judge(p, a, party) == nil {
		k.t.Fatalf("action %d, %s, is legal with %s", a.Nonce, a.Kind, cheat)
	}
}

// tryExtremeNumbers gives the greatest and least numbers that a file can hold, as every parameter.
func (k *Kit) tryExtremeNumbers(h *game.Hotseat, a rules.Action) {
	k.t.Helper()
	kind, _ := k.game.Kind(a.Kind)
	if len(kind.Params) == 0 {
		return
	}
	for _, n := range []int{math.MinInt, math.MaxInt} {
		extreme := k.withKind(a, kind)
		for name := range extreme.Params {
			extreme.Params[name] = n
		}
		for name, list := range extreme.Lists {
			extreme.Lists[name] = slices.Repeat([]int{n}, len(list))
		}
		if k.Try(h, extreme) == nil {
			k.t.Fatalf("%s is legal with parameters of %d", a.Kind, n)
		}
	}
}

// tryOpenCheats plays the seat that orders open actions, and forges or repeats one.
func (k *Kit) tryOpenCheats(h *game.Hotseat, signed action.Signed, party game.Party) {
	k.t.Helper()
	p := h.Position
	forged := signed
	forged.Author = new(*signed.Author)
	forged.Author.Serial ^= 1
	forged = k.SignAgain(p, forged, party)
	k.expectIllegal(p, forged, party, "a serial that its author did not sign")
	if !k.game.HasSecrets() {
		w, _ := p.Pack([]action.Signed{forged}, []game.Digest{p.Digest()}) // the error is the native refusal
		if !k.Pack().Refuses(w) {
			k.t.Fatalf("a pack accepts %s with a serial that its author did not sign", signed.Kind)
		}
	}

	played, err := p.Force(signed, party)
	if err != nil {
		k.t.Fatal(err)
	}
	later := *h
	later.Position = played.After
	again := signed.Action
	again.Seat = played.After.Awaited()
	if k.Try(&later, again) == nil {
		k.t.Fatalf("the open action %s can be put in twice, which the rules must refuse", signed.Kind)
	}
}

// trySealCheats reveals another move, or another salt, than was sealed.
func (k *Kit) trySealCheats(h *game.Hotseat, a rules.Action, signed action.Signed, party game.Party) {
	k.t.Helper()
	signed.Salt = plusOne(signed.Salt)
	k.expectIllegal(h.Position, k.SignAgain(h.Position, signed, party), party, "another salt")
	for name := range a.Params {
		changed := a
		changed.Params = maps.Clone(a.Params)
		changed.Params[name] ^= 1
		kind, _ := k.game.Kind(a.Kind)
		if slices.Contains(kind.Params, name) && k.Try(h, changed) == nil {
			k.t.Fatalf("%s can be revealed with another %s than was sealed", a.Kind, name)
		}
	}
}

// expectNoOtherAction fails the test if a seat has a choice where anyone can add an unsigned action.
func (k *Kit) expectNoOtherAction(h *game.Hotseat, unsigned rules.Kind) {
	k.t.Helper()
	seat := h.Position.Awaited()
	for _, choice := range h.Position.Choices(seat, h.Players[seat]) {
		if choice.Kind != unsigned.Name {
			k.t.Fatalf("%s is legal where the unsigned %s is, so the match could fork", choice.Kind, unsigned.Name)
		}
	}
}

// tryResignations has each seat resign, which only the awaited one can do while others play on.
func (k *Kit) tryResignations(h *game.Hotseat) {
	k.t.Helper()
	for seat, party := range h.Players {
		resign := rules.Action{Seat: seat, Kind: action.Resign}
		if k.Try(h, resign) != nil || seat == h.Position.Awaited() {
			continue
		}
		if t, err := h.Position.Preview(resign, party); err != nil || !t.After.Outcome().Finished {
			k.t.Fatalf("seat %d can resign out of turn while the match goes on (%v)", seat, err)
		}
	}
}

func plusOne(d game.Digest) game.Digest { return d.Value().Add(arith.Const(1).Value()).Element() }
