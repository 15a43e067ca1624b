package server

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/turnfold/turnfold/internal/atomicfile"
)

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
	token := strings.TrimSpace(string(text))
	if err == nil && token == "" {
		err = fmt.Errorf("%s is empty; delete it, and the server makes a new token", r.File(home))
	}
	return token, err
}

// EnsureTokens returns each role's token, and makes those that are not there.
func EnsureTokens(home string, onMake func(Role)) (Tokens, error) {
	tokens := Tokens{}
	for _, role := range []Role{Admin, Prover} {
		token, err := role.Token(home)
		if errors.Is(err, fs.ErrNotExist) {
			token = rand.Text()
			onMake(role)
			err = os.MkdirAll(filepath.Dir(role.File(home)), 0o700)
			if err == nil {
				err = atomicfile.Write(role.File(home), []byte(token+"\n"), 0o600)
			}
		}
		if err != nil {
			return nil, err
		}
		tokens[role] = token
	}
	return tokens, nil
}

func bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// matches compares digests, so that its time shows not even the token's length.
func matches(given, token string) bool {
	a := sha256.Sum256([]byte(given))
	b := sha256.Sum256([]byte(token))
	return subtle.ConstantTimeCompare(a[:], b[:]) == 1 && token != ""
}
