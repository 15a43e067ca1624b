package server

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/competition"
)

func TestAuditCatchesFalseArithmetic(t *testing.T) {
	s := startCup(t)
	s.expect(s.upload(finalProof()), "201")
	for _, c := range []struct {
		truth, lie string
		want       error
	}{
		{`"wins":1`, `"wins":1`, nil},
		{`"wins":1`, `"wins":2`, competition.ErrAudit},
		{`"rating":15`, `"rating":19`, competition.ErrAudit},
		{`"void":false`, `"void": true`, competition.ErrAudit},
		{`"winner": 0`, `"winner": 1`, aggregator.ErrInvalid},
		{`"id":"cup"`, `"id":"cap"`, competition.ErrAudit},
	} {
		if err := s.auditThroughLiar(c.truth, c.lie); !errors.Is(err, c.want) {
			t.Errorf("%s for %s gives %v", c.lie, c.truth, err)
		}
	}
}

// auditThroughLiar audits the cup through a proxy that replaces texts, given in pairs.
func (s *site) auditThroughLiar(truthsAndLies ...string) error {
	honest := httputil.NewSingleHostReverseProxy(must(url.Parse(s.url)))
	liar := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		truth := httptest.NewRecorder()
		honest.ServeHTTP(truth, r)
		fmt.Fprint(w, strings.NewReplacer(truthsAndLies...).Replace(truth.Body.String()))
	}))
	defer liar.Close()
	auditor := competition.Auditor{Source: must(client.New(liar.URL)), Verifier: verifier()}
	_, err := auditor.Audit(s.Context(), cup)
	return err
}
