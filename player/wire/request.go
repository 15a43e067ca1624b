package wire

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/internal/arith"
)

// A Challenge is a server's text that makes one [Request] fresh. It serves once, and for a short time.
type Challenge struct {
	Challenge string `json:"challenge"`
}

// A Purpose is what a request asks for.
type Purpose string

// The purposes.
const (
	// SignUp asks to join a competition under a name.
	SignUp Purpose = "sign_up"
	// SignIn asks for the pass of a player who has joined.
	SignIn Purpose = "sign_in"
	// Queue asks for a match.
	Queue Purpose = "queue"
)

// A Request is a player's signed word to a competition.
type Request struct {
	Purpose Purpose `json:"purpose"`
	// Context is the competition's.
	Context   string `json:"context"`
	Challenge string `json:"challenge"`
	// Name belongs to a sign-up.
	Name string `json:"name,omitzero"`
	// Invitation, from [NewInvitation], makes a queue private to those who have the same one.
	Invitation string `json:"invitation,omitzero"`

	Key       action.PublicKey `json:"key"`
	Signature action.Signature `json:"signature"`
}

// NewInvitation returns a text that nobody can guess, for a link to a private match.
func NewInvitation() string { return strings.ToLower(rand.Text()) }

// Sign returns the request with the signer's key and signature.
func (r Request) Sign(signer action.Signer) (Request, error) {
	r.Key = signer.Public()
	signature, err := signer.Sign(r.message())
	r.Signature = signature
	return r, err
}

// IsSigned reports whether the request's key has signed all of it.
func (r Request) IsSigned() bool {
	key, err := r.Key.Decode()
	if err != nil {
		return false
	}
	isValid, err := key.Verify(r.Signature[:], r.message().Bytes(), action.NewHasher())
	return isValid && err == nil
}

// requestTag stands where a game's message has the digest of a state.
const requestTag = "turnfold request 1"

// message can never be a game's, whatever challenge the server chooses. Its second half is a SHA-256 hash, and to use
// it in a match would take a history whose Poseidon2 hash is the same. The first half alone would not be enough, since
// a pack does not check the state that a signature names.
func (r Request) message() action.Message {
	hash := sha256.New()
	for _, field := range []string{string(r.Purpose), r.Context, r.Challenge, r.Name, r.Invitation} {
		fmt.Fprintf(hash, "%d:%s", len(field), field)
	}
	return action.Message{
		State:   arith.ElementOf(sha256.Sum256([]byte(requestTag))),
		History: arith.ElementOf([sha256.Size]byte(hash.Sum(nil))),
	}
}
