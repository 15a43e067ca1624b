package server

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/keys"
)

// importOnly gives a set the shared verifying keys of some circuits.
func importOnly(t *testing.T, set *keys.Set, circuits ...string) {
	makeKeys()
	var whole bytes.Buffer
	must(keySet.Export(t.Context(), &whole, keys.VerifyingKeys))
	var file map[string]any
	check(json.Unmarshal(whole.Bytes(), &file))
	file["keys"] = slices.DeleteFunc(file["keys"].([]any), func(key any) bool {
		return !slices.Contains(circuits, key.(map[string]any)["circuit"].(string))
	})
	must(set.Import(t.Context(), strings.NewReader(jsonOf(file)), nil))
}

func (s *site) expectPins(want ...string) {
	s.Helper()
	var got []string
	for _, pin := range must(s.public.Competition(s.Context(), cup)).Keys {
		got = append(got, pin.Circuit)
	}
	if !slices.Equal(got, want) {
		s.Errorf("the pins are %v, not %v", got, want)
	}
}

func TestAFineFoldIsPinnedWithItsFirstResult(t *testing.T) {
	set := must(keys.Open(t.TempDir(), "league", keys.Options{}))
	importOnly(t, set, "arena/1/action", "fold/17")
	s := startCup(t, func(c *Config) { c.Keys = set })
	s.expect(s.upload(finalProof()), "422 missing_keys")
	s.expectPins("arena/1/action", "fold/17")

	importOnly(t, set, "fold/15.5")
	s.expect(s.upload(finalProof()), "201")
	s.expectPins("arena/1/action", "fold/17", "fold/15.5")
	served := verifier()
	served.Keys = must(keys.ReadVerifier(bytes.NewReader(must(s.public.VerifyingKeys(t.Context())))))
	auditor := competition.Auditor{Source: s.public, Verifier: served}
	if audit := must(auditor.Audit(t.Context(), cup)); len(audit.Counted) != 1 {
		t.Errorf("the audit counts %v", audit.Counted)
	}
}

func TestAnImportedSetNeedsSomeFoldForACompetition(t *testing.T) {
	set := must(keys.Open(t.TempDir(), "league", keys.Options{}))
	importOnly(t, set, "arena/1/action")
	s := start(t, nil, t.TempDir(), func(c *Config) { c.Keys = set })
	if _, err := s.admin.Create(t.Context(), cupTerms()); err == nil {
		t.Fatal("it created a competition that has no fold")
	}

	importOnly(t, set, "fold/15.5")
	must(s.admin.Create(t.Context(), cupTerms()))
	s.expectPins("arena/1/action", "fold/15.5")
}
