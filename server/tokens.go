package server

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/turnfold/turnfold/internal/atomicfile"
)

// safeTokenLength is the length under which a token that an operator chose could be guessed.
const safeTokenLength = 16

// A Role is who may use a route.
type Role string

// The roles.
const (
	anyone Role = ""
	Admin  Role = "admin"
	Prover Role = "prover"
)

// Tokens holds the secret of each role.
type Tokens map[Role]string

// Variable names the environment variable that gives a role's token.
func (r Role) Variable() string { return "TURNFOLD_" + strings.ToUpper(string(r)) + "_TOKEN" }

// File is where a home keeps a role's token, if the environment has none.
func (r Role) File(home string) string { return filepath.Join(home, "tokens", string(r)) }

// Token returns a role's token from the environment, or else from a home.
func (r Role) Token(home string) (string, error) {
	if token := strings.TrimSpace(os.Getenv(r.Variable())); token != "" {
		return token, nil
	}
	text, err := os.ReadFile(r.File(home))
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(string(text))
	if token == "" {
		return "", fmt.Errorf("%s is empty; delete it, and the server makes a new token", r.File(home))
	}
	return token, nil
}

// EnsureTokens returns each role's token, and makes those that are not there. It logs each
// one that it makes, and warns of any that could be guessed.
func EnsureTokens(home string, log *slog.Logger) (Tokens, error) {
	tokens := Tokens{}
	for _, role := range []Role{Admin, Prover} {
		token, err := role.Token(home)
		if errors.Is(err, fs.ErrNotExist) {
			log.Info("making a token", "role", role, "file", role.File(home))
			token = rand.Text()
			err = writePrivate(role.File(home), []byte(token+"\n"))
		}
		if err != nil {
			return nil, err
		}
		if len(token) < safeTokenLength {
			log.Warn("a token is short enough to guess", "role", role)
		}
		tokens[role] = token
	}
	return tokens, nil
}

// writePrivate writes a file, and any folders above it, that only their owner can read.
func writePrivate(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, content, 0o600)
}

// bearerToken returns the token in a request's Authorization header, or "".
func bearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// isSameToken compares digests, so that its time does not reveal even the token's length.
// Nothing matches an empty token.
func isSameToken(given, token string) bool {
	a := sha256.Sum256([]byte(given))
	b := sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && token != ""
}
