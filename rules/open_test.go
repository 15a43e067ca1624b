package rules_test

import (
	"bytes"
	"crypto/rand"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/rulestest"
)

type guestBook struct {
	Latest rules.Key
	Word   rules.Int `bits:"4"`
}

// In signing, anyone can write a word in the book, and anyone can turn its page. Nothing stops a repeat.
var signing = func() *rules.Game {
	d := bare(rules.Outline{
		Seats:  2,
		Params: []rules.Param{{Name: "word", Bits: 4}},
		Kinds: []rules.Kind{
			{Name: "write", Params: []string{"word"}, Open: true},
			{Name: "turn_page", Unsigned: true},
			{Name: "wait"},
		},
	}, func(s rules.Step, b *guestBook) {
		rules.Set(s.When(s.Is("write")), b, guestBook{Latest: s.Author(), Word: s.Param("word")})
	})
	d.Describe = func(b *guestBook) string { return b.Latest.Known().String() }
	return rules.Define(d)
}()

func write(word int) rules.Action {
	return rules.Action{Kind: "write", Params: map[string]int{"word": word}}
}

func TestAnyoneCanSignAnOpenActionAtAnyTime(t *testing.T) {
	t.Parallel()
	h := mustPlayBare(t, signing)
	stranger, err := action.GenerateKey(rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	early, err := h.Position.SignOpen(write(7), stranger, action.MaxSerial)
	if err != nil {
		t.Fatal(err)
	}
	kit := rulestest.New(t, signing)
	for _, a := range []rules.Action{{Kind: "wait"}, write(1), {Kind: "turn_page"}, early} {
		if err := kit.Play(h, a); err != nil {
			t.Fatal(err)
		}
	}

	file, err := h.Match.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	read, err := game.ReadMatch(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	var played []*game.Transition
	last, err := read.Replay(game.Games{signing}, nil, func(t *game.Transition) error {
		played = append(played, t)
		return nil
	})
	if err != nil || last.Describe() != stranger.Public().String() {
		t.Fatalf("the book does not name the stranger (%v)", err)
	}
	kit.CheckPacks(played)
	kit.CheckPacks(played[2:3]) // in which no party's signature is due
	if read.Actions[2].Signature != (action.Signature{}) {
		t.Error("the unsigned action has a signature")
	}
	kit.Action().Tamper(played[0].Witness, played[2].Witness, played[3].Witness)
}

func TestASeatCannotForgeAnOpenAction(t *testing.T) {
	t.Parallel()
	kit := rulestest.New(t, signing)
	elsewhere := mustPlayBare(t, signing, `0 write "word": 7, "by": "guest"`).Match.Actions[0].Action
	h := mustPlayBare(t, signing, `0 write "word": 7, "by": "guest"`)
	honest := h.Match.Actions[0].Action

	otherWord := write(8)
	otherWord.Author = honest.Author
	otherKey := honest
	otherKey.Author = &action.Author{Key: h.Players[1].Public(), Serial: 1, Signature: honest.Author.Signature}
	for name, forged := range map[string]rules.Action{"match": elsewhere, "word": otherWord, "key": otherKey} {
		if err := h.Position.Check(forged, h.Players[0]); rulestest.Code(err) != rules.BadSignature {
			t.Errorf("another %s: the check gives %v", name, err)
		}
		if err := kit.Try(h, forged); rulestest.Code(err) != rules.BadSignature {
			t.Errorf("another %s: got %v", name, err)
		}

		// In a pack, the seat's own later signature covers the forgery, and the author's is all that is left.
		signed, party, _ := h.Sign(forged)
		forced, _ := h.Position.Force(signed, party)
		cover, _ := forced.After.Sign(rules.Action{Kind: "wait"}, party)
		befores := []game.Digest{h.Position.Digest(), forced.After.Digest()}
		w, _ := h.Position.Pack([]action.Signed{signed, cover}, befores)
		if !kit.Pack().Refuses(w) {
			t.Errorf("another %s: a pack accepts it", name)
		}
	}

	// Nor can anyone but the seat put an open action in the match.
	unordered := action.Signed{Nonce: 2, Action: honest, Signature: honest.Author.Signature}
	if err := kit.Judge(h.Position, unordered, game.Party{}); rulestest.Code(err) != rules.BadSignature {
		t.Errorf("with no signature of the seat's: got %v", err)
	}
}

func TestTheKitCatchesRulesThatLetAMatchForkOrAnActionRepeat(t *testing.T) {
	t.Parallel()
	for fault, kinds := range map[string][]rules.Kind{
		"put in twice": {{Name: "knock", Open: true}},
		"could fork":   {{Name: "turn_page", Unsigned: true}, {Name: "wait"}},
	} {
		careless := rules.Define(bare(rules.Outline{Seats: 1, Kinds: kinds}, func(rules.Step, *card) {}))
		watcher := &spy{TB: t}
		panicOf(func() { rulestest.New(watcher, careless).Random(1, 20) })
		if !strings.Contains(watcher.complaint, fault) {
			t.Errorf("the kit says %q, and not %q", watcher.complaint, fault)
		}
	}
}

func TestEveryInputOfAPackIsBound(t *testing.T) {
	if testing.Short() {
		t.Skip("it solves two packs hundreds of times")
	}
	t.Parallel()
	for g, actions := range map[*rules.Game][]string{
		signing: {`0 write "word": 7, "by": "guest"`, "0 turn_page", "0 wait"},
		bidding: {`0 bid "amount": 3`, `1 bid "amount": 5`},
		solo:    {"0 start", "0 step", "0 step"},
	} {
		var played []*game.Transition
		_, err := mustPlayBare(t, g, actions...).Match.Replay(game.Games{g}, nil, func(t *game.Transition) error {
			played = append(played, t)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		w, err := rulestest.PackWitness(played)
		if err != nil {
			t.Fatal(err)
		}
		rulestest.New(t, g).Pack().Tamper(w)
	}
}
