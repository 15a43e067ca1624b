package bundle

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"path"
	"time"
)

// patience is how long a request waits for a build, before it is told to ask again.
const patience = 20 * time.Second

// A Handler serves the JavaScript package and the engine, each by the last part of its path.
//
// While the engine is being built, a request for it waits, and then gets 503 with Retry-After. If it cannot be built,
// the 503 has no such header, and its text says why.
type Handler struct {
	scripts map[string]asset
	stop    context.CancelFunc

	// ready is closed once engine or failure is set.
	ready   chan struct{}
	engine  map[string]asset
	failure error
}

func newHandler() (*Handler, error) {
	files, err := scripts()
	if err != nil {
		return nil, err
	}
	h := &Handler{scripts: map[string]asset{}, stop: func() {}, ready: make(chan struct{})}
	for name, data := range files {
		h.scripts[name] = plainAsset(data)
	}
	return h, nil
}

// Start returns at once. In the background it takes the engine from cacheDir, or else builds it there. A failure is
// logged, and shown to those who try to play, and leaves the rest of a server working.
func Start(b Builder, cacheDir string, log *slog.Logger) (*Handler, error) {
	h, err := newHandler()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	h.stop = stop
	go func() {
		defer close(h.ready)
		onBuild := func() { log.Info("building the engine for browsers, which is done once", "cache", cacheDir) }
		h.engine, h.failure = cache(cacheDir).load(ctx, b, onBuild)
		if h.failure == nil {
			log.Info("the engine for browsers is ready", "bytes", len(h.engine[wasmFile].packed))
		} else if ctx.Err() == nil {
			log.Warn("nobody can play in a browser until this is put right, and the server is started again",
				"error", h.failure.Error())
		}
	}()
	return h, nil
}

// Open serves a folder that [Builder.Build] wrote, and needs no go command. It fails with [ErrOtherRules] unless the
// same version of the program, with the same rules, built that folder.
func Open(b Builder, folder string) (*Handler, error) {
	h, err := newHandler()
	if err != nil {
		return nil, err
	}
	h.engine, err = b.readForeignFolder(folder)
	if err != nil {
		return nil, err
	}
	close(h.ready)
	return h, nil
}

// Close stops any build, and waits until it has stopped.
func (h *Handler) Close() {
	h.stop()
	<-h.ready
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := path.Base(r.URL.Path)
	if script, ok := h.scripts[name]; ok {
		script.serve(w, r, name)
		return
	}
	if name != wasmFile && name != loaderFile {
		http.NotFound(w, r)
		return
	}
	select {
	case <-h.ready:
		h.serveEngine(w, r, name)
	case <-time.After(patience):
		w.Header().Set("Retry-After", "1")
		w.Header().Add("Access-Control-Expose-Headers", "Retry-After")
		http.Error(w, "the server is still building its engine for browsers", http.StatusServiceUnavailable)
	case <-r.Context().Done():
	}
}

func (h *Handler) serveEngine(w http.ResponseWriter, r *http.Request, name string) {
	if h.failure == nil {
		h.engine[name].serve(w, r, name)
		return
	}
	// The whole error may name the server's folders, so it stays in the log.
	reason := "the engine for browsers could not be built, and the server's log says why"
	for _, known := range []error{ErrNoGo, ErrNoSource, ErrOtherRules} {
		if errors.Is(h.failure, known) {
			reason = known.Error()
		}
	}
	http.Error(w, "This server's operator has a step to take: "+reason, http.StatusServiceUnavailable)
}
