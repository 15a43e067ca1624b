package server

import "net/http"

// scripts lists the route of the JavaScript package.
func (s *Server) scripts() []route { return []route{{"GET /js/{file}", anyone, s.script}} }

func (s *Server) script(w http.ResponseWriter, r *http.Request) error {
	if s.Browser == nil {
		return refusePath(w, r)
	}
	allowLongTime(w)
	s.Browser.ServeHTTP(w, r)
	return nil
}
