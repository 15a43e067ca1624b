package server

import (
	"net/http"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/player/wire"
)

// A handler writes an answer, or returns an error having written nothing.
type handler func(http.ResponseWriter, *http.Request) error

type route struct {
	pattern string
	role    Role
	handle  handler
}

// api lists the routes for programs. A test checks that openapi.yaml has the same.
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
		{"PUT /v1/competitions/{id}/players/{key}", Admin, withBody(s.putPlayer)},
		{"DELETE /v1/competitions/{id}/players/{key}", Admin, s.removePlayer},
		{"PUT /v1/competitions/{id}/players/{key}/key", Admin, withBody(s.movePlayer)},
		{"GET /v1/competitions/{id}/matches", anyone, s.results},
		{"GET /v1/competitions/{id}/matches/{match}", anyone, withMatch(s.result)},
		{"DELETE /v1/competitions/{id}/matches/{match}", Admin, withMatch(s.void)},
		{"GET /v1/competitions/{id}/matches/{match}/proof", anyone, withMatch(s.resultProof)},
		{"DELETE /v1/competitions/{id}/matches/{match}/void", Admin, withMatch(s.unvoid)},
		{"POST /v1/competitions/{id}/matches/{match}/files", anyone, withBody(s.handIn)},
		{"GET /v1/competitions/{id}/matches/{match}/files/{history}", anyone, withMatch(s.matchFile)},
		{"PUT /v1/competitions/{id}/matches/{match}/ruling", Admin, withBody(s.uphold)},

		{"GET /v1/competitions/{id}/season", anyone, s.seasonFile},
		{"GET /v1/competitions/{id}/season/counts", anyone, s.seasonCounts},
		{"GET /v1/competitions/{id}/season/matches", anyone, s.seasonEntries},
		{"GET /v1/competitions/{id}/season/matches/{match}", anyone, withMatch(s.matchReceipt)},
		{"GET /v1/competitions/{id}/season/players/{key}", anyone, s.playerReceipt},

		{"POST /v1/challenges", anyone, s.challenge},
		{"POST /v1/competitions/{id}/signups", anyone, s.withSigned(wire.SignUp, s.signUp)},
		{"POST /v1/competitions/{id}/passes", anyone, s.withSigned(wire.SignIn, s.signIn)},
		{"POST /v1/competitions/{id}/queue", anyone, s.withSigned(wire.Queue, s.enqueue)},
		{"GET /v1/competitions/{id}/tables", anyone, s.tables},
		{"GET /v1/tickets/{ticket}", anyone, s.awaitTicket},
		{"DELETE /v1/tickets/{ticket}", anyone, s.leaveQueue},
		{"GET /v1/tables/{table}", anyone, s.withViewer(readTable)},
		{"GET /v1/tables/{table}/events", anyone, s.withViewer(s.streamTable)},
		{"POST /v1/tables/{table}/events", anyone, s.limits.withLiveBody(s.postEvents)},
		{"GET /v1/tables/{table}/match", anyone, s.withViewer(s.tableMatch)},

		{"POST /v1/matches", Prover, withBody(s.postMatch)},
		{"POST /v1/matches/{match}/actions", Prover, withBody(s.postActions)},
		{"GET /v1/matches/{match}", Prover, withMatch(s.job)},
		{"GET /v1/matches/{match}/proof", Prover, withMatch(s.jobProof)},
	}
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	methodsByPath := map[string][]string{}
	for _, r := range slices.Concat(s.api(), s.pages(), s.scripts()) {
		method, path, _ := strings.Cut(r.pattern, " ")
		methodsByPath[path] = append(methodsByPath[path], method)
		mux.Handle(r.pattern, s.serve(r))
	}
	// The mux's own refusals would not be in the shape of ours.
	for path, methods := range methodsByPath {
		mux.Handle(path, s.serve(route{path, anyone, refuseMethod(methods)}))
	}
	mux.Handle("/", s.serve(route{"/", anyone, refusePath}))
	return mux
}

func refuseMethod(allowed []string) handler {
	return func(w http.ResponseWriter, _ *http.Request) error {
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		return httpapi.Errorf(httpapi.CodeWrongMethod, "this route takes %s", strings.Join(allowed, " or "))
	}
}

func refusePath(_ http.ResponseWriter, r *http.Request) error {
	return httpapi.Errorf(httpapi.CodeNotFound, "there is nothing at %.100q", r.URL.Path)
}
