package fold

import (
	"fmt"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/internal/circuittest"
)

// With one state throughout, every arrangement of flags that the circuit allows is an
// honest fold. In none may a slot go unchecked.
func TestAnotherKeyInEverySlotUnderEveryFlag(t *testing.T) {
	circuittest.SkipIfShort(t)
	good := ours().span(5, 5)[0]
	foreign := theirs().span(5, 5)[0]
	for length := 1; length <= narrow; length++ {
		for starts := range 1 << (length - 1) {
			leaves := slices.Repeat([]Leaf{good}, length)
			for i := range leaves[1:] {
				leaves[i+1].StartsSpan = starts>>i&1 == 1
			}
			t.Run(fmt.Sprintf("%d leaves with starts %b", length, starts), func(t *testing.T) {
				wantAccepted(t, solve(narrowSystem(), narrowFold(leaves)))
				for i := range narrow {
					fold := narrowFold(leaves)
					fold.Slots[i].setProof(foreign)
					wantRefused(t, solve(narrowSystem(), fold))
				}
			})
		}
	}
}
