package keys

import (
	"bytes"
	"testing"
)

func TestFlatExportIsTheSetBeforeItMerged(t *testing.T) {
	s := must(Open(t.TempDir(), Local, Options{}))
	digestOf := func(contents Contents) Digest { return must(s.Export(t.Context(), new(bytes.Buffer), contents)) }
	must(s.Ensure(t.Context(), leaf))
	before := digestOf(AllKeys)

	must(s.Ensure(t.Context(), smallLift))
	if digestOf(FlatKeys) != before {
		t.Error("a flat export changed when the set gained a lift")
	}
	if digestOf(AllKeys) == before {
		t.Error("a whole export lacks the lift")
	}
}
