package cli

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"

	"github.com/turnfold/turnfold/server"
	"github.com/turnfold/turnfold/server/backup"
	"github.com/turnfold/turnfold/storage"
)

// heldByServer reports a store that the home's server has open. Waiting will not help, as it would if
// another command had it.
type heldByServer struct{ *server.Running }

func (h *heldByServer) Error() string { return h.Unwrap().Error() }

func (h *heldByServer) Unwrap() error {
	return h.advise("stop the server first, or use another --home")
}

// advise returns the failure that a user sees, with what they can do about it.
func (h *heldByServer) advise(remedy string) error {
	message := fmt.Sprintf("%v, which is this home's server at %s; %s", storage.ErrLocked, h.URL, remedy)
	return &failure{Code: "store_locked", Message: message, status: statusMachine}
}

func (c call) storeDir() string { return filepath.Join(c.home(), backup.Store) }

// openStore opens the home's store, or fails with a *heldByServer.
func (c call) openStore() (*storage.Store, error) {
	exit := func(err error) {
		status := c.fail(err)
		os.Exit(status)
	}
	store, err := storage.Open(c.storeDir(), storage.Options{OnFatal: exit})
	return store, c.explainLock(err)
}

// explainLock returns a *heldByServer in place of a lock that the home's server holds.
func (c call) explainLock(err error) error {
	if !errors.Is(err, storage.ErrLocked) {
		return err
	}
	// A server that was killed leaves its address behind, so the address must also answer.
	running, findErr := server.Find(c.home())
	if findErr != nil || !isListening(running.Control) {
		return err
	}
	return &heldByServer{Running: running}
}

func isListening(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	connection, err := net.Dial("tcp", u.Host)
	if err != nil {
		return false
	}
	return connection.Close() == nil
}

// withStore keeps the home's store open while use runs.
func (c call) withStore(use func(*storage.Store) error) error {
	store, err := c.openStore()
	if err != nil {
		return err
	}
	return useAndClose(store, use)
}

func useAndClose(store *storage.Store, use func(*storage.Store) error) error {
	useErr := use(store)
	closeErr := store.Close()
	return errors.Join(useErr, closeErr)
}

// readStore is withStore for a command that only reads, and so can work beside a server.
func (c call) readStore(use func(*storage.Store) error) error {
	err := c.withStore(use)
	if _, ok := errors.AsType[*heldByServer](err); !ok {
		return err
	}
	return c.withSnapshot(func(snapshot string) error {
		store, err := storage.Open(snapshot, storage.Options{ReadOnly: true})
		if err != nil {
			return err
		}
		return useAndClose(store, use)
	})
}

// withSnapshot gives use the path of a copy of the store. If a server has the store, it makes the copy.
func (c call) withSnapshot(use func(snapshot string) error) (err error) {
	folder, err := backup.NewSnapshotFolder(c.home())
	if err != nil {
		return err
	}
	defer func() {
		removeErr := folder.Remove()
		err = errors.Join(err, removeErr)
	}()
	err = c.withStore(func(store *storage.Store) error { return store.Snapshot(folder.Store()) })
	if held, ok := errors.AsType[*heldByServer](err); ok {
		err = held.Snapshot(c.Context.Context, folder.Name())
	}
	if err != nil {
		return err
	}
	return use(folder.Store())
}
