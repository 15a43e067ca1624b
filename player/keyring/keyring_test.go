package keyring

import (
	"errors"
	"sync"
	"testing"
)

func TestOneOfManyCreatorsWins(t *testing.T) {
	folder := Folder(t.TempDir())
	made := make(chan *Identity, 8)
	var creators sync.WaitGroup
	for range cap(made) {
		creators.Go(func() {
			identity, err := folder.Create("red")
			if err == nil {
				made <- identity
			} else if !errors.Is(err, ErrExists) {
				t.Error(err)
			}
		})
	}
	creators.Wait()
	if len(made) != 1 {
		t.Fatalf("%d creators succeeded", len(made))
	}
	kept, err := folder.List()
	winner := <-made
	if err != nil || len(kept) != 1 || kept[0].Key.Public() != winner.Key.Public() {
		t.Errorf("the folder has %d players (error %v), want the winner alone", len(kept), err)
	}
}
