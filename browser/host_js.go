package browser

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"strings"
	"syscall/js"

	"github.com/turnfold/turnfold/browser/internal/calls"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/player"
)

// A host is the JavaScript around the engine. It implements [calls.Host].
type host struct{ outside js.Value }

// ask calls one of the functions in host.js, and waits for its promise.
func (h host) ask(name string, args ...any) (answer js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, values []js.Value) any {
		answer = values[0]
		close(settled)
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, reasons []js.Value) any {
		err = &calls.Failure{Code: reasons[0].Get("code").String(), Message: reasons[0].Get("message").String()}
		close(settled)
		return nil
	})
	defer reject.Release()
	h.outside.Call("ask", name, args).Call("then", resolve, reject)
	<-settled
	return answer, err
}

// askForBytes returns nil if the answer is undefined.
func (h host) askForBytes(name string, args ...any) ([]byte, error) {
	answer, err := h.ask(name, args...)
	if err != nil || answer.IsUndefined() {
		return nil, err
	}
	data := make([]byte, answer.Length())
	js.CopyBytesToGo(data, answer)
	return data, nil
}

func (h host) VerifyingKeys() ([]byte, error) { return h.askForBytes("verifyingKeys") }

func (h host) ProvingKey(digest keys.Digest, size int64) ([]byte, error) {
	return h.askForBytes("provingKey", digest.String(), size)
}

func (h host) Proving(done float64) { h.outside.Call("ask", "proving", []any{done}) }

func (h host) Folder(name string) player.Journal { return folder{host: h, prefix: name + "/"} }

// A folder is the entries of a JavaScript storage whose names have one prefix. It implements [player.Journal], whose
// promises are the storage's to keep.
type folder struct {
	host   host
	prefix string
}

func (f folder) Lock(_ context.Context, name string) (unlock func() error, err error) {
	if _, err := f.host.ask("lock", f.prefix+name); err != nil {
		return nil, err
	}
	return func() error {
		_, err := f.host.ask("unlock", f.prefix+name)
		return err
	}, nil
}

func (f folder) Open(_ context.Context, name string) (io.ReadCloser, error) {
	data, err := f.host.askForBytes("read", f.prefix+name)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, &fs.PathError{Op: "open", Path: f.Describe(name), Err: fs.ErrNotExist}
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

func (f folder) Write(_ context.Context, name string, data []byte) error {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	_, err := f.host.ask("write", f.prefix+name, array)
	return err
}

func (f folder) Delete(_ context.Context, name string) error {
	_, err := f.host.ask("delete", f.prefix+name)
	return err
}

func (f folder) List(_ context.Context, within string) ([]string, error) {
	prefix := f.prefix
	if within != "." {
		prefix += within + "/"
	}
	found, err := f.host.ask("list", prefix)
	if err != nil {
		return nil, err
	}
	names := make([]string, found.Length())
	for i := range names {
		names[i] = strings.TrimPrefix(found.Index(i).String(), f.prefix)
	}
	return names, nil
}

func (f folder) Describe(name string) string { return f.prefix + name }
