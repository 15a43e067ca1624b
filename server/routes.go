package server

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"

	"github.com/felixge/httpsnoop"

	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/server/internal/web"
)

// A handler writes an answer, or returns an error having written nothing.
type handler func(http.ResponseWriter, *http.Request) error

type route struct {
	pattern string
	role    Role
	handle  handler
}

// api is for programs. A test holds it against openapi.yaml.
func (s *Server) api() []route {
	withBody := s.limits.withBody
	return []route{
		{"GET /healthz", anyone, s.health},
		{"GET /metrics", anyone, s.metrics.serve},
		{"GET /v1/openapi.yaml", anyone, describeAPI},
		{"GET /v1/keys", anyone, s.verifyingKeys},
		{"GET /v1/keys/{digest}", anyone, s.provingKey},

		{"GET /v1/competitions", anyone, s.competitions},
		{"POST /v1/competitions", Admin, withBody(s.create)},
		{"GET /v1/competitions/{id}", anyone, s.competition},
		{"PATCH /v1/competitions/{id}", Admin, withBody(s.amend)},
		{"POST /v1/competitions/{id}/proofs", anyone, withBody(s.submit)},
		{"GET /v1/competitions/{id}/standings", anyone, s.standings},
		{"GET /v1/competitions/{id}/players/{key}", anyone, s.player},
		{"GET /v1/competitions/{id}/matches", anyone, s.results},
		{"GET /v1/competitions/{id}/matches/{match}", anyone, withMatch(s.result)},
		{"DELETE /v1/competitions/{id}/matches/{match}", Admin, withMatch(s.void)},
		{"GET /v1/competitions/{id}/matches/{match}/proof", anyone, withMatch(s.resultProof)},
		{"DELETE /v1/competitions/{id}/matches/{match}/void", Admin, withMatch(s.unvoid)},
		{"POST /v1/competitions/{id}/matches/{match}/files", anyone, withBody(s.handIn)},
		{"GET /v1/competitions/{id}/matches/{match}/files/{history}", anyone, withMatch(s.matchFile)},
		{"PUT /v1/competitions/{id}/matches/{match}/ruling", Admin, withBody(s.uphold)},

		{"POST /v1/matches", Prover, withBody(s.postMatch)},
		{"POST /v1/matches/{match}/actions", Prover, withBody(s.postActions)},
		{"GET /v1/matches/{match}", Prover, withMatch(s.job)},
		{"GET /v1/matches/{match}/proof", Prover, withMatch(s.jobProof)},
	}
}

// pages are for browsers.
func (s *Server) pages() []route {
	return []route{
		{"GET /{$}", anyone, s.homePage},
		{"GET /style.css", anyone, web.Style},
		{"GET /competitions/{id}", anyone, s.competitionPage},
		{"GET /competitions/{id}/players/{key}", anyone, s.playerPage},
		{"GET /competitions/{id}/matches/{match}", anyone, withMatch(s.resultPage)},
		{"GET /matches/{match}", Prover, withMatch(s.jobPage)},
	}
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	allowed := map[string][]string{}
	for _, r := range append(s.api(), s.pages()...) {
		method, path, _ := strings.Cut(r.pattern, " ")
		allowed[path] = append(allowed[path], method)
		mux.Handle(r.pattern, s.serve(r))
	}
	// The mux's own refusals would not be in the shape of ours.
	for path, methods := range allowed {
		mux.Handle(path, s.serve(route{path, anyone, func(w http.ResponseWriter, _ *http.Request) error {
			w.Header().Set("Allow", strings.Join(methods, ", "))
			return client.Refusal(http.StatusMethodNotAllowed, "wrong_method", "this route takes %s", strings.Join(methods, " or "))
		}}))
	}
	mux.Handle("/", s.serve(route{"/", anyone, func(_ http.ResponseWriter, r *http.Request) error {
		return client.Refusal(http.StatusNotFound, "not_found", "there is nothing at %.100q", r.URL.Path)
	}}))
	return mux
}

// serve wraps a route in all that every request goes through.
func (s *Server) serve(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var err error
		seen := httpsnoop.CaptureMetricsFn(w, func(w http.ResponseWriter) {
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("Cache-Control", "no-cache")
			err = s.admit(w, r, route.role)
			if err == nil {
				err = route.handle(w, r)
			}
			if err != nil {
				refuse(w, r, refusalOf(err))
			}
		})
		s.metrics.answered(route.pattern, seen)

		// Neither the headers nor the query are logged, so that no token ever is.
		level := slog.LevelInfo
		about := []slog.Attr{
			slog.String("method", r.Method), slog.String("path", r.URL.Path[:min(len(r.URL.Path), 256)]), slog.Int("status", seen.Code),
			slog.Float64("seconds", seen.Duration.Seconds()), slog.String("client", s.limits.client(r).String()),
		}
		if err != nil {
			about = append(about, slog.String("error", err.Error()))
		}
		if seen.Code >= http.StatusInternalServerError {
			level = slog.LevelError
		} else if isProbe(r) {
			level = slog.LevelDebug
		}
		s.Log.LogAttrs(r.Context(), level, "request", about...)
	}
}

func isProbe(r *http.Request) bool { return r.URL.Path == "/healthz" || r.URL.Path == "/metrics" }

// isPage holds for the routes that a browser asks for, and for its guesses at them.
func isPage(r *http.Request) bool {
	return r.Method == http.MethodGet && !isProbe(r) && !strings.HasPrefix(r.URL.Path, "/v1/")
}

func (s *Server) admit(w http.ResponseWriter, r *http.Request, role Role) error {
	if r.URL.Path == "/healthz" {
		return nil
	}
	if err := s.limits.admit(r); err != nil || role == anyone {
		return err
	}
	// A browser sends its password unasked, so that must be good for reading alone.
	token := bearer(r)
	challenge := "Bearer"
	if isPage(r) {
		_, password, _ := r.BasicAuth()
		token = cmp.Or(token, password)
		challenge = "Basic"
		w.Header().Set("Cache-Control", "no-store")
	}
	if !matches(token, s.Tokens[role]) {
		w.Header().Set("WWW-Authenticate", challenge+` realm="turnfold"`)
		return client.Refusal(http.StatusUnauthorized, "unauthorized", "this needs the %s token", role)
	}
	return nil
}
