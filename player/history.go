package player

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/game"
)

// IsSameMatch reports whether a and b come from one offer, whatever each has added to it.
func IsSameMatch(a, b *game.Match) bool { return a.Setup.Nonce == b.Setup.Nonce }

// Extends reports whether later holds all that has been signed in earlier. It checks
// no signature.
func Extends(later, earlier *game.Match) bool {
	if requireExtension(later, earlier) != nil {
		return false
	}
	for seat, consent := range earlier.Consents {
		if consent != nil && later.Consents[seat] == nil {
			return false
		}
	}
	return true
}

// requireExtension fails with [ErrForked] unless m starts with the recorded setup and
// actions. It may lack a recorded consent, which [merge] puts back.
func requireExtension(m, recorded *game.Match) error {
	if !extendsSetup(m.Setup, recorded.Setup) || len(m.Consents) != len(recorded.Consents) {
		return forked("the file's setup is not the one that you took part in")
	}

	signed := len(recorded.Actions)
	if len(m.Actions) < signed {
		return forked("the file stops at action %d, and you have signed up to %d", len(m.Actions), signed)
	}
	for i, a := range recorded.Actions {
		if !sameAction(a, m.Actions[i]) {
			return forked("action %d is not the one in the history that you signed", i+1)
		}
	}
	if recorded.Pending != nil && !keepsPending(m, recorded) {
		return forked("the file does not have action %d, which you have sent", signed+1)
	}
	return nil
}

// extendsSetup reports whether later is the earlier setup, which more players may have joined,
// and to which the referee of a solo game may have committed.
func extendsSetup(later, earlier game.Setup) bool {
	if earlier.RefereeCommitment == (game.Digest{}) {
		later.RefereeCommitment = game.Digest{}
	}
	later.Players = later.Players[:min(len(later.Players), len(earlier.Players))]
	return sameJSON(later, earlier)
}

func forked(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrForked, fmt.Sprintf(format, args...))
}

// keepsPending reports whether m goes on in a way that may follow the recorded pending roll.
func keepsPending(m, recorded *game.Match) bool {
	sent := *recorded.Pending
	since := m.Actions[len(recorded.Actions):]
	if len(since) == 0 {
		return m.Pending != nil && sameAction(*m.Pending, sent)
	}
	return settles(since[0], sent)
}

// settles reports whether an action may follow a pending roll. Only that roll itself may, or a
// resignation or a timeout.
func settles(a, pending action.Signed) bool { return isForfeit(a.Kind) || sameAsSent(a, pending) }

// merge returns the recorded match, with what m adds to it. Each signature and proof in
// the recorded part is the record's own, so it need not be verified again.
func merge(m, recorded *game.Match) *game.Match {
	merged := extendableCopy(m)
	merged.Actions = slices.Concat(recorded.Actions, m.Actions[len(recorded.Actions):])
	addConsents(&merged.Agreement, recorded.Agreement)
	return merged
}

// addConsents copies each consent and entry that there is. Both agreements have as many seats.
func addConsents(to *game.Agreement, from game.Agreement) {
	for seat, consent := range from.Consents {
		if consent != nil {
			to.Consents[seat] = consent
		}
	}
	for party, entry := range from.Entries {
		to.SetEntry(party, entry)
	}
}

// extendableCopy returns a copy that can gain consents and actions without changing m.
func extendableCopy(m *game.Match) *game.Match {
	copied := *m
	copied.Consents = slices.Clone(m.Consents)
	copied.Actions = slices.Clip(m.Actions)
	return &copied
}

// history returns a match's actions, with any that awaits its countersignature.
func history(m *game.Match) []action.Signed {
	if m.Pending == nil {
		return m.Actions
	}
	return append(slices.Clip(m.Actions), *m.Pending)
}

func isForfeit(kind string) bool { return kind == action.Resign || kind == action.Timeout }

func hasTimeoutAt(m *game.Match, index int) bool {
	return index >= 0 && index < len(m.Actions) && m.Actions[index].Kind == action.Timeout
}

func isCountersigned(a action.Signed) bool { return a.Countersignature != action.Countersignature{} }

// asSent returns an action as its seat sent it, before any countersignature.
func asSent(a action.Signed) action.Signed {
	a.Countersignature = action.Countersignature{}
	return a
}

func sameAsSent(a, b action.Signed) bool { return sameAction(asSent(a), asSent(b)) }

// sameAction ignores signatures and proofs. One action can have many valid ones, and they
// all lead to the same position.
func sameAction(a, b action.Signed) bool { return sameJSON(unsigned(a), unsigned(b)) }

func unsigned(a action.Signed) action.Signed {
	a.Signature = action.Signature{}
	a.Countersignature.Signature = action.Signature{}
	a.Proof = nil
	return a
}

func sameJSON[T any](a, b T) bool { return bytes.Equal(canonical(a), canonical(b)) }

// fingerprint is a hash of a value, whatever the layout of any JSON in it. Records hold
// fingerprints, so this is part of the stored format.
func fingerprint[T any](v T) string {
	sum := sha256.Sum256(canonical(v))
	return hex.EncodeToString(sum[:])
}

// canonical panics on a value that is not JSON. All that is compared has been read from JSON.
func canonical[T any](v T) jsontext.Value {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	text := jsontext.Value(encoded)
	if err := text.Canonicalize(jsontext.CanonicalizeRawInts(false)); err != nil {
		panic(err)
	}
	return text
}
