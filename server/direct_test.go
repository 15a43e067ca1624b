package server

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// A direct server is called without a network. It has no rate limit, and proves nothing.
type direct struct {
	*Server
	mux    http.Handler
	routes []route
}

func openDirect(files vfs.FS, dir string) *direct {
	s := must(New(configOf(files, dir, slog.DiscardHandler)))
	return &direct{Server: s, mux: s.handler(), routes: append(s.api(), s.pages()...)}
}

func (d *direct) indexOf(pattern string) int {
	return slices.IndexFunc(d.routes, func(r route) bool { return r.pattern == pattern })
}

// written returns how many bytes have gone into the store's log.
func (d *direct) written() uint64 { return d.Store.Metrics().WAL.BytesIn }

// send takes as a target the values for the pattern's path, joined by "/", and then
// "?" and a query.
func (d *direct) send(pattern, target, body string) answer {
	method, path, _ := strings.Cut(strings.TrimSuffix(pattern, "{$}"), " ")
	values, query, _ := strings.Cut(target, "?")
	parts := strings.Split(path, "/")
	for i, part := range parts {
		if strings.HasPrefix(part, "{") {
			part, values, _ = strings.Cut(values, "/")
			parts[i] = url.PathEscape(part)
		}
	}
	request := httptest.NewRequest(method, strings.Join(parts, "/"), strings.NewReader(body))
	request.URL.RawQuery = query
	request.Header.Set("Authorization", "Bearer "+d.Tokens[d.routes[d.indexOf(pattern)].role])
	w := httptest.NewRecorder()
	d.mux.ServeHTTP(w, request)
	return answer{status: w.Code, header: w.Header(), body: w.Body.String()}
}
