package server

import (
	"encoding/csv"
	"net/http"
	"strings"
	"testing"

	"github.com/turnfold/turnfold/competition"
)

var hostileNames = []string{
	`<script>alert("x")</script><img src=x onerror=alert(1)>`,
	`=HYPERLINK("http://x","y");+1`,
	"\u202e\"',\r\n@a" + strings.Repeat("w", 80),
}

func hostileTerms() competition.Terms {
	terms := cupTerms()
	for i, name := range hostileNames {
		terms.Roster[i].Name = name
	}
	return terms
}

func TestNamesStayText(t *testing.T) {
	s := start(t, nil, t.TempDir())
	must(s.admin.Create(t.Context(), hostileTerms()))
	s.expect(s.upload(finalProof()), "201")
	for _, page := range []string{
		"",
		"/players/" + red.Public().String(),
		"/players/" + blue.Public().String(),
		"/matches/" + idOf(finalMatch()).String(),
	} {
		got := s.ask("GET /competitions/cup"+page, "")
		if containsAny(got.body, "<script", "<img") || !strings.Contains(got.body, "&lt;script&gt;") {
			t.Errorf("the page %q does not show the name as text: %s", page, got.body)
		}
	}
	missing := s.ask("GET /competitions/%3Cscript%3E", "")
	if missing.status != http.StatusNotFound || strings.Contains(missing.body, "<script") {
		t.Errorf("a missing page is %d: %s", missing.status, missing.body)
	}
	table := s.ask("GET /v1/competitions/cup/standings?format=csv", "").body
	rows := must(csv.NewReader(strings.NewReader(table)).ReadAll())
	const defused = `'=HYPERLINK("http://x","y");'+1`
	if len(rows) != 4 || rows[1][1] != hostileNames[0] || rows[2][1] != defused || !containsAny(rows[3][1], "\n'@a") {
		t.Errorf("the CSV is %q", rows)
	}
}
