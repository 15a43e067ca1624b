package jsonfile

import (
	"errors"
	"strings"
	"testing"
)

func listOf(entry string, length int) string {
	return "[" + strings.Repeat(entry+",", length-1) + entry + "]"
}

func TestListsThatAreEachShortEnoughShareOneMemoryLimit(t *testing.T) {
	var lists [][][64]int // An entry takes 512 bytes, and three of text.
	err := Unmarshal([]byte(listOf(listOf("[]", 1000), 200)), &lists, Exact)
	if !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), "too many values") || lists != nil {
		t.Errorf("decoded %d lists, and got %v", len(lists), err)
	}
}

func TestTheLongestListIsRead(t *testing.T) {
	const entry = `{"id":1,"owner":null,"a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7,"h":8}`
	var items []item
	err := Unmarshal([]byte(listOf(entry, maxListLength)), &items, Exact)
	if err != nil || len(items) != maxListLength {
		t.Errorf("decoded %d items, and got %v", len(items), err)
	}
	err = Unmarshal([]byte(listOf("0", maxListLength+1)), new([]int), Exact)
	if !errors.Is(err, ErrMalformed) || !strings.Contains(err.Error(), "over the limit of 131072 entries") {
		t.Errorf("got %v", err)
	}
}
