package leaderboard

import (
	"crypto/rand"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/internal/nim"
	"github.com/turnfold/turnfold/storage"
)

// Real matches whose IDs start alike take 2^32 tries to find, so these claims enter
// just after the place where a proof is verified.
func TestMatchesWhoseIDsStartAlikeAreBothListed(t *testing.T) {
	store, storeErr := storage.Open(t.TempDir(), storage.Options{})
	red, redErr := action.GenerateKey(rand.Reader)
	blue, blueErr := action.GenerateKey(rand.Reader)
	if err := errors.Join(storeErr, redErr, blueErr); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = store.Close() }()
	terms := competition.Terms{ID: "cup", Game: "nim", CustomSetups: true}
	s := newState(competition.Competition{Terms: terms, RulesVersion: 1})
	b := &Board{store: store, games: game.Games{nim.Game}, states: map[string]*state{"cup": s}}

	var proof aggregator.Proof
	for _, last := range []string{"1", "2"} {
		var claim aggregator.MatchClaim
		if err := claim.Match.UnmarshalText([]byte(strings.Repeat("0", 63) + last)); err != nil {
			t.Fatal(err)
		}
		claim.Players = []action.PublicKey{red.Public(), blue.Public()}
		claim.Setup = game.Setup{Game: "nim", RulesVersion: 1}
		proof.Claim.Matches = append(proof.Claim.Matches, claim)
	}
	if receipt, err := b.submitVerified(s, &proof, time.Time{}); err != nil || receipt.Counted != 2 {
		t.Fatalf("the receipt is %+v (%v)", receipt, err)
	}
	for _, player := range []*action.PublicKey{nil, new(red.Public())} {
		if page, err := b.Results("cup", player, "", 10); err != nil || len(page.Matches) != 2 {
			t.Errorf("it lists %d results (%v)", len(page.Matches), err)
		}
	}
}
