package credential

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/player/wire"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var key = must(action.GenerateKey(rand.NewChaCha8([32]byte{1})))

func TestAChallengeServesOnceAndNotForLong(t *testing.T) {
	start := time.Unix(0, 0)
	challenges := NewChallenges(start)
	issue := func(after time.Duration) wire.Request {
		challenge := challenges.Issue(start.Add(after)).Challenge
		return must(wire.Request{Purpose: wire.Queue, Challenge: challenge}.Sign(key))
	}
	expect := func(r wire.Request, after time.Duration, isTaken bool) {
		t.Helper()
		err := challenges.Redeem(r, wire.Queue, "", start.Add(after))
		if (err == nil) != isTaken || (err != nil && !httpapi.HasCode(err, httpapi.CodeBadChallenge)) {
			t.Errorf("after %v the error is %v", after, err)
		}
	}
	expect(issue(0), lifetime, false)

	// A challenge that is used just before the memory of them turns over stays used.
	late := issue(lifetime - time.Second)
	expect(late, lifetime-time.Second, true)
	expect(issue(lifetime), lifetime+time.Second, true)
	expect(late, lifetime+2*time.Second, false)

	beforeRestart := issue(0)
	challenges = NewChallenges(start)
	expect(beforeRestart, 0, false)
}

func FuzzPass(f *testing.F) {
	passes := Passes{1}
	own := passes.Issue("cup", key.Public())
	f.Add(string(own))
	f.Add(string(own[:len(own)-1]))
	f.Add(string(passes.Issue("another", key.Public())))
	f.Add(string(Passes{2}.Issue("cup", key.Public())))
	f.Fuzz(func(t *testing.T, text string) {
		holder, _ := passes.Holder("cup", wire.Pass(text))
		if (holder != nil) != (wire.Pass(text) == own) {
			t.Errorf("the holder of %q is %v", text, holder)
		}
	})
}
