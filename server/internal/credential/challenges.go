// Package credential tells a server which player is calling. [Challenges] make each signed request serve once, and
// [Passes] stand for a player afterwards. Neither stores anything.
package credential

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/player/wire"
)

const (
	// lifetime is how long a challenge serves.
	lifetime = 2 * time.Minute
	// maxUsed bounds the challenges that are used in one lifetime, and so the memory of them.
	maxUsed = 1 << 18
	// maxInvitationBytes leaves room for invitations that another program makes.
	maxInvitationBytes = 64
)

// Challenges carry their own expiry and proof of origin, so to give one out takes no memory. Only those that were
// used are remembered. The secret lasts as long as that memory does, so a restart cannot make one serve twice.
type Challenges struct {
	secret [sha256.Size]byte
	// started is what expiries are counted from, so that a change to the machine's clock revives none.
	started time.Time

	mu sync.Mutex
	// A used challenge stays in recent and then in older, for a lifetime at least.
	recent, older map[string]bool
	rotated       time.Time
}

// NewChallenges returns a source of challenges that accepts no other's.
func NewChallenges(now time.Time) *Challenges {
	c := &Challenges{started: now, rotated: now, recent: map[string]bool{}}
	rand.Read(c.secret[:])
	return c
}

// Issue returns a fresh challenge.
func (c *Challenges) Issue(now time.Time) wire.Challenge {
	expiry := now.Add(lifetime).Sub(c.started)
	text := fmt.Sprintf("%d-%s", expiry, rand.Text())
	return wire.Challenge{Challenge: text + "." + tag(c.secret, text)}
}

// Redeem fails unless a request is signed for this purpose and context, over a challenge that it then uses up.
func (c *Challenges) Redeem(r wire.Request, purpose wire.Purpose, context string, now time.Time) error {
	switch {
	case r.Purpose != purpose:
		return httpapi.Errorf(httpapi.CodeBadRequest, "this route takes the purpose %q, not %.40q", purpose, r.Purpose)
	case r.Context != context:
		return httpapi.Errorf(httpapi.CodeBadRequest, "the context of this competition is %q", context)
	case len(r.Invitation) > maxInvitationBytes:
		return httpapi.Errorf(httpapi.CodeTooLarge, "an invitation is at most %d bytes", maxInvitationBytes)
	case !c.isFresh(r.Challenge, now):
		return httpapi.Errorf(httpapi.CodeBadChallenge, "the challenge is stale, or not this server's; get another")
	case !r.IsSigned():
		return httpapi.Errorf(httpapi.CodeBadRequest, "key %s has not signed this request", r.Key)
	}
	return c.use(r.Challenge, now)
}

func (c *Challenges) isFresh(challenge string, now time.Time) bool {
	text, given, _ := strings.Cut(challenge, ".")
	if !hasTag(c.secret, text, given) {
		return false
	}
	digits, _, _ := strings.Cut(text, "-")
	expiry, err := strconv.ParseInt(digits, 10, 64)
	return err == nil && now.Sub(c.started) < time.Duration(expiry)
}

func (c *Challenges) use(challenge string, now time.Time) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Sub(c.rotated) > lifetime {
		c.older = c.recent
		c.recent = map[string]bool{}
		c.rotated = now
	}
	if c.recent[challenge] || c.older[challenge] {
		return httpapi.Errorf(httpapi.CodeBadChallenge, "the challenge has been used; get another")
	}
	if len(c.recent) >= maxUsed {
		return httpapi.Errorf(httpapi.CodeBusy, "the server has had all the signed requests that it can take")
	}
	c.recent[challenge] = true
	return nil
}

// tag shows that a text comes from the holder of a secret.
func tag(secret [sha256.Size]byte, text string) string {
	mac := hmac.New(sha256.New, secret[:])
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}

func hasTag(secret [sha256.Size]byte, text, given string) bool {
	return hmac.Equal([]byte(given), []byte(tag(secret, text)))
}
