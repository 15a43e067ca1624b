// Package web renders a server's pages.
//
// Fill in one of the page types, and call [Render]. The pages have no script and
// nothing from another origin, and their security policy forbids both. Each step
// through a match is a link.
package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/turnfold/turnfold/competition"
)

const securityPolicy = "default-src 'none'; style-src 'self'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// shortDigits is how much of a key or a digest a page shows.
const shortDigits = 10

//go:embed *.html style.css
var files embed.FS

var functions = template.FuncMap{
	"add":    add,
	"plural": english.Plural,
	"short":  short,
	"when":   when,
	"status": statusNow,
}

var templates = template.Must(template.New("").Funcs(functions).ParseFS(files, "*.html"))

func add(a, b int) int                                       { return a + b }
func short(hex fmt.Stringer) string                          { return hex.String()[:shortDigits] }
func when(t time.Time) string                                { return t.UTC().Format("2 Jan 2006, 15:04 UTC") }
func statusNow(c competition.Competition) competition.Status { return c.Status(time.Now()) }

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

// Style serves the style sheet.
func Style(w http.ResponseWriter, r *http.Request) error {
	w.Header().Set("Cache-Control", "max-age=3600")
	http.ServeFileFS(w, r, files, "style.css")
	return nil
}
