package server

import (
	"net/http"
	"strings"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/server/internal/web"
)

// maxSuggested is how many competitions a page offers in place of one that is not found.
const maxSuggested = 6

// refusePage answers a browser's request with a page that says why it is refused.
func (s *Server) refusePage(w http.ResponseWriter, r *http.Request, refusal *httpapi.Error) error {
	return web.Render(w, refusal.Status, web.ProblemPage{Refusal: refusal, Links: s.linksInstead(r, refusal)})
}

// linksInstead returns the pages that are closest to one that was refused.
func (s *Server) linksInstead(r *http.Request, refusal *httpapi.Error) []web.Link {
	if refusal.Status == http.StatusTooManyRequests {
		return nil // To refuse a flood must cost little.
	}
	var links []web.Link
	rest, isInCompetition := strings.CutPrefix(r.URL.Path, "/competitions/")
	id, _, isBelow := strings.Cut(rest, "/")
	if refusal.Code == httpapi.CodeUsage && isBelow {
		// Only a page that exists reads its query, so the path is one of this site's.
		links = append(links, web.Link{Path: r.URL.EscapedPath(), Words: "The same page, from its start"})
	}
	if _, err := s.board.Names(id); isInCompetition && err == nil {
		return append(links, web.Link{Path: "/competitions/" + id, Words: "Standings and results of " + id})
	}
	if refusal.Status != http.StatusNotFound {
		return links
	}
	all := s.board.Competitions()
	for _, c := range all[:min(len(all), maxSuggested)] {
		links = append(links, web.Link{Path: "/competitions/" + c.ID, Words: c.ID})
	}
	return links
}
