package server

import (
	_ "embed"
	"net/http"
)

//go:embed openapi.yaml
var openAPI string

func describeAPI(w http.ResponseWriter, _ *http.Request) error {
	send(w, http.StatusOK, "application/yaml", openAPI)
	return nil
}

// health fails while nothing can be stored, though reads are still answered.
func (s *Server) health(w http.ResponseWriter, _ *http.Request) error {
	if err := s.Store.Writable(); err != nil {
		return err
	}
	return reply(w, http.StatusOK, map[string]string{"status": "ok"})
}
