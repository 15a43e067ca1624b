package server

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"

	"github.com/felixge/httpsnoop"

	"github.com/turnfold/turnfold/client/httpapi"
)

// maxLoggedPath keeps a long path from flooding the log.
const maxLoggedPath = 256

const ticketsPath = "/v1/tickets/"

// serve wraps a route in all that every request goes through.
func (s *Server) serve(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var err error
		seen := httpsnoop.CaptureMetricsFn(w, func(w http.ResponseWriter) {
			err = s.handle(w, r, route)
			if err != nil {
				s.refuse(w, r, refusalOf(err))
			}
		})
		s.metrics.answered(route.pattern, seen)
		s.logRequest(r, seen, err)
	}
}

// handle calls a route's handler, if the client is within its rate and has the route's token.
func (s *Server) handle(w http.ResponseWriter, r *http.Request, route route) error {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache")
	if isAnswered := s.allowOrigin(w, r); isAnswered {
		return nil
	}
	if r.URL.Path != "/healthz" {
		if err := s.limits.admit(r); err != nil {
			return err
		}
	}
	if err := s.authorize(w, r, route.role); err != nil {
		return err
	}
	return route.handle(w, r)
}

func (s *Server) authorize(w http.ResponseWriter, r *http.Request, role Role) error {
	if role == anyone {
		return nil
	}
	token := bearerToken(r)
	challenge := "Bearer"
	// A browser sends its password without being asked, even when another site makes the request.
	// A password is therefore taken only for pages, which change nothing.
	if isPage(r) {
		_, password, _ := r.BasicAuth()
		token = cmp.Or(token, password)
		challenge = "Basic"
		w.Header().Set("Cache-Control", "no-store")
	}
	if !isSameToken(token, s.Tokens[role]) {
		w.Header().Set("WWW-Authenticate", challenge+` realm="turnfold"`)
		return httpapi.Errorf(httpapi.CodeUnauthorized, "this needs the %s token", role)
	}
	return nil
}

// logRequest logs neither the headers nor the query, so that no token is ever logged.
func (s *Server) logRequest(r *http.Request, seen httpsnoop.Metrics, err error) {
	path := r.URL.Path
	if strings.HasPrefix(path, ticketsPath) {
		path = ticketsPath // A ticket's ID gives its player's pass.
	}
	about := []slog.Attr{
		slog.String("method", r.Method),
		slog.String("path", path[:min(len(path), maxLoggedPath)]),
		slog.Int("status", seen.Code),
		slog.Float64("seconds", seen.Duration.Seconds()),
		slog.String("client", s.limits.client(r).String()),
	}
	if err != nil {
		about = append(about, slog.String("error", err.Error()))
	}
	level := slog.LevelInfo
	if seen.Code >= http.StatusInternalServerError {
		level = slog.LevelError
	} else if isMonitoring(r) {
		level = slog.LevelDebug
	}
	s.Log.LogAttrs(r.Context(), level, "request", about...)
}

func isMonitoring(r *http.Request) bool { return r.URL.Path == "/healthz" || r.URL.Path == "/metrics" }

// isPage reports whether a request is for a page, whether or not that page exists.
func isPage(r *http.Request) bool {
	return r.Method == http.MethodGet && !isMonitoring(r) && !strings.HasPrefix(r.URL.Path, "/v1/")
}
