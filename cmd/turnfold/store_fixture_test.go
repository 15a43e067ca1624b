package main_test

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/cockroachdb/pebble/v2"
)

func (u user) storeDir() string {
	return u.path(filepath.Join(u.home, "store"))
}

// storeFiles returns the contents of the store's files by name. It leaves out the lock, which holds nothing.
func (u user) storeFiles() map[string]string {
	u.Helper()
	entries, err := os.ReadDir(u.storeDir())
	u.check(err)
	files := map[string]string{}
	for _, entry := range entries {
		files[entry.Name()] = u.read(filepath.Join(u.storeDir(), entry.Name()))
	}
	delete(files, "LOCK")
	return files
}

// withStoreOf returns a user whose new home has nothing but a store of these files.
func (u user) withStoreOf(files map[string]string) user {
	u.Helper()
	other := newUserWithoutKeys(u.TB)
	u.check(os.Mkdir(other.storeDir(), 0o700))
	for name, contents := range files {
		other.write(filepath.Join(other.storeDir(), name), contents)
	}
	return other
}

// rewriteTables changes the contents of each of Pebble's table files, and returns their names.
func (u user) rewriteTables(change func(contents string) string) []string {
	u.Helper()
	var tables []string
	for name, contents := range u.storeFiles() {
		if filepath.Ext(name) == ".sst" {
			u.write(filepath.Join(u.storeDir(), name), change(contents))
			tables = append(tables, name)
		}
	}
	return tables
}

// openPebble opens the store without the program's checks. The caller closes it.
func (u user) openPebble() *pebble.DB {
	u.Helper()
	db, err := pebble.Open(u.storeDir(), new(pebble.Options))
	u.check(err)
	return db
}

// rewriteRow changes the value of the first row whose key has a prefix. It goes through
// Pebble, so Pebble's own checksums stay valid.
func (u user) rewriteRow(prefix string, change func(value string) string) {
	u.Helper()
	db := u.openPebble()
	rows, err := db.NewIter(nil)
	u.check(err)
	found := rows.SeekGE([]byte(prefix))
	if !found || !bytes.HasPrefix(rows.Key(), []byte(prefix)) {
		u.Fatalf("the store has nothing under %s", prefix)
	}
	changed := change(string(rows.Value()))
	u.check(db.Set(rows.Key(), []byte(changed), pebble.Sync))
	u.check(rows.Close())
	u.check(db.Close())
}
