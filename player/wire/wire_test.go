package wire

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestASignatureCoversAllOfARequest(t *testing.T) {
	key := must(action.GenerateKey(rand.NewChaCha8([32]byte{1})))
	signed := must(Request{Purpose: SignUp, Context: "cup", Challenge: "ab", Name: "c"}.Sign(key))
	if !signed.IsSigned() {
		t.Error("a request is not signed")
	}
	for name, change := range map[string]func(*Request){
		"purpose":    func(r *Request) { r.Purpose = Queue },
		"context":    func(r *Request) { r.Context = "league" },
		"challenge":  func(r *Request) { r.Challenge = "a" },
		"name":       func(r *Request) { r.Name = "bc" },
		"invitation": func(r *Request) { r.Invitation = "x" },
		"key":        func(r *Request) { r.Key = action.PublicKey{1} },
		"boundary": func(r *Request) {
			r.Challenge = "a"
			r.Name = "bc"
		},
	} {
		changed := signed
		change(&changed)
		if changed.IsSigned() {
			t.Errorf("a request with another %s is signed", name)
		}
		// Nothing that a server chooses reaches the half of a message in which a game has its state.
		if changed.message().State != signed.message().State {
			t.Errorf("the %s changes the first half of the message", name)
		}
	}
}

// story returns a match, and the events of its table.
func story(t testing.TB) (*game.Match, []Event) {
	m := &must(game.Simulation{Game: nim.Game, Seed: 1, Actions: 4}.Play(t.Context(), nil)).Match
	offer := Offer{Setup: m.Setup}
	offer.Setup.Players = nil
	for _, player := range m.Setup.Players {
		offer.Seats = append(offer.Seats, Occupant{Key: player.Key})
	}
	events := []Event{{Number: 1, Offer: &offer}}
	var table Table
	if err := table.Add(events[0]); err != nil {
		t.Fatal(err)
	}
	events = append(events, table.Missing(m)...)
	events = append(events, Event{Closed: &Closing{Stage: Counted}})
	for i := range events {
		events[i].Number = i + 1
	}
	return m, events
}

func TestEventsAddUpToTheirMatchInOneOrder(t *testing.T) {
	m, events := story(t)
	var table Table
	for i, next := range events {
		for j, other := range events {
			// A relay that also renumbers is caught, unless it only swaps consents or closes early.
			swapsConsents := other.Consent != nil && next.Consent != nil && j > i
			mayComeNow := i == j || swapsConsents || (other.Closed != nil && i > 0)
			other.Number = next.Number
			trial := table
			trial.Match.Actions = slices.Clone(table.Match.Actions)
			if err := trial.Add(other); errors.Is(err, ErrOutOfPlace) == mayComeNow {
				t.Errorf("event %d in place %d gives the error %v", j+1, i+1, err)
			}
		}
		if err := table.Add(next); err != nil {
			t.Fatal(err)
		}
		if table.Add(next) == nil {
			t.Errorf("event %d is taken twice", next.Number)
		}
	}
	if string(must(table.Match.Marshal())) != string(must(m.Marshal())) || len(table.Missing(m)) > 0 {
		t.Errorf("the table's match is %s", must(table.Match.Marshal()))
	}
}

func FuzzUpdate(f *testing.F) {
	m, events := story(f)
	f.Add(must(json.Marshal(Update{Events: events})))
	f.Fuzz(func(t *testing.T, text []byte) {
		var update Update
		if json.Unmarshal(text, &update) != nil {
			return
		}
		var table Table
		taken := 0
		for _, event := range update.Events {
			if table.Add(event) == nil {
				taken++
			}
			table.Missing(m)
		}
		if table.Last != taken || len(table.Match.Setup.Players) > len(table.Offer.Seats) {
			t.Errorf("after %d events the table is %+v", taken, table)
		}
	})
}
