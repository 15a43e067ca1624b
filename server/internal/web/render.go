// Package web renders a server's pages.
//
// Fill in one of the page types, and call [Render]. The pages that only read need no script:
// each step through a match is a link, which static/replay.js follows in place if it can. The
// play page is static/play.js, over the JavaScript package. Nothing comes from another origin
// and nothing is inline, and the security policy forbids both.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"html/template"
	"net/http"
	"path"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/klauspost/compress/gzhttp"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rules"
	"github.com/turnfold/turnfold/rules/svg"
)

const securityPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// shortDigits is how much of a key or a digest a page shows.
const shortDigits = 10

//go:embed templates static
var files embed.FS

var functions = template.FuncMap{
	"add":     add,
	"plural":  english.Plural,
	"ordinal": ordinal,
	"short":   short,
	"table":   tableText,
	"when":    when,
	"program": ownProgram,
}

var templates = template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/*.html"))

func add(a, b int) int             { return a + b }
func short(id fmt.Stringer) string { return id.String()[:shortDigits] }

func tableText(id wire.TableID) string { return hex.EncodeToString(id[:]) }

// draw trusts the drawing, since package svg escapes all that a game puts in a picture.
func draw(now, before *rules.Picture) template.HTML {
	if now == nil {
		return ""
	}
	return template.HTML(svg.Render(now, before))
}

// A Page is all that one template shows.
type Page interface {
	template() string
}

// Render writes a page, or nothing if it fails.
func Render(w http.ResponseWriter, status int, page Page) error {
	var html bytes.Buffer
	if err := templates.ExecuteTemplate(&html, page.template(), page); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", securityPolicy)
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // This fails only if the browser has gone.
	return nil
}

// contentTypes stands in for the system's own table, which on some machines is wrong about scripts.
var contentTypes = map[string]string{
	".css": "text/css; charset=utf-8",
	".js":  "text/javascript; charset=utf-8",
	".svg": "image/svg+xml",
}

// Static serves one of the pages' own files. A browser asks each time whether its copy is
// current, so after an upgrade it never runs an old script on a new page.
func Static(w http.ResponseWriter, r *http.Request, name string) error {
	content, err := files.ReadFile("static/" + name)
	if err != nil {
		return httpapi.Errorf(httpapi.CodeNotFound, "there is no file %.100q", name)
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	w.Header().Set("ETag", fmt.Sprintf(`W/"%x"`, sha256.Sum256(content)))
	serve := func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
	}
	gzhttp.GzipHandler(http.HandlerFunc(serve))(w, r)
	return nil
}
