package competition

import (
	"testing"

	"github.com/turnfold/turnfold/keys"
)

// The tests of package server pin real keys, and upload real merged proofs.
func TestWhichOriginsWouldWeakenACompetition(t *testing.T) {
	several := keys.Ceremony{Phase1: 5, Phase2: 2}
	madeHere := keys.Origin{FirstHand: true}
	imported := keys.Origin{}
	claimed := keys.Origin{Ceremony: several}
	checked := keys.Origin{Ceremony: several, FirstHand: true}
	lone := keys.Origin{Ceremony: keys.Ceremony{Phase1: 1, Phase2: 5}, FirstHand: true}
	for _, c := range []struct {
		added, other keys.Origin
		weakens      bool
	}{
		{added: madeHere, other: madeHere},
		{added: imported, other: madeHere},
		{added: claimed, other: claimed},
		{added: checked, other: claimed},
		{added: checked, other: checked},
		{added: lone, other: lone},
		{added: madeHere, other: checked, weakens: true},
		{added: imported, other: claimed, weakens: true},
		{added: claimed, other: checked, weakens: true},
		{added: lone, other: checked, weakens: true},
	} {
		if why := weakness(c.added, c.other); (why != "") != c.weakens {
			t.Errorf("a key %s, beside one %s, gives %q", c.added, c.other, why)
		}
	}
}
