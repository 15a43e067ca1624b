package server

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// anyOrigin lets the pages of every site call the server.
const anyOrigin = "*"

var usualPorts = map[string]string{"http": ":80", "https": ":443"}

// ParseOrigin returns a site's address as browsers give it in the Origin header, or "*" for that.
func ParseOrigin(text string) (string, error) {
	if text == anyOrigin {
		return text, nil
	}
	u, err := url.Parse(strings.ToLower(text))
	if err != nil || !isOrigin(u) {
		return "", fmt.Errorf("an origin is like https://games.example, with no path, or * for any; %.80q is not", text)
	}
	return u.Scheme + "://" + strings.TrimSuffix(u.Host, usualPorts[u.Scheme]), nil
}

func isOrigin(u *url.URL) bool {
	hasMore := strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" || u.User != nil
	return u.Scheme != "" && u.Host != "" && !strings.Contains(u.Host, anyOrigin) && !hasMore
}

// allowOrigin lets a page of an allowed site read the answer. It reports whether the request was only a browser's
// question about that, which it has then answered. No credential is ever sent for a page without its asking.
func (s *Server) allowOrigin(w http.ResponseWriter, r *http.Request) (isAnswered bool) {
	if len(s.Origins) == 0 {
		return false
	}
	header := w.Header()
	header.Add("Vary", "Origin")
	origin := r.Header.Get("Origin")
	isAllowed := slices.Contains(s.Origins, origin) || slices.Contains(s.Origins, anyOrigin)
	if origin == "" || !isAllowed {
		return false
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Retry-After, Location, Content-Range, ETag")
	if r.Method != http.MethodOptions || r.Header.Get("Access-Control-Request-Method") == "" {
		return false
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
	header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Last-Event-ID, Range")
	header.Set("Access-Control-Max-Age", "7200")
	w.WriteHeader(http.StatusNoContent)
	return true
}

// origin returns the server's own address as a request's client knows it, such as https://games.example.
func (s *Server) origin(r *http.Request) string {
	isProxied := s.limits.isProxy(parseAddr(r.RemoteAddr))
	if r.TLS != nil || (isProxied && r.Header.Get("X-Forwarded-Proto") == "https") {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}
