package httpapi_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
)

func TestEveryCodeIsInTheTableOnce(t *testing.T) {
	listed := []string{httpapi.CodeHTTP}
	for _, code := range httpapi.Codes() {
		if slices.Contains(listed, code.Name) || code.Status < http.StatusBadRequest || code.Meaning == "" {
			t.Errorf("the row %+v is repeated or incomplete", code)
		}
		listed = append(listed, code.Name)
	}
	// Go cannot list a package's constants, so they are read from the source.
	constant := regexp.MustCompile(`\bCode\w+ += "(\w+)"`)
	for _, path := range []string{"codes.go", filepath.Join("..", "..", "competition", "refusal.go")} {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		found := constant.FindAllStringSubmatch(string(source), -1)
		if len(found) == 0 {
			t.Errorf("%s has no codes", path)
		}
		for _, match := range found {
			if !slices.Contains(listed, match[1]) {
				t.Errorf("the table lacks %s", match[0])
			}
		}
	}
}

func TestACompetitionsRefusalGetsItsStatus(t *testing.T) {
	wrapped := fmt.Errorf("uploading: %w", &competition.Refusal{Code: competition.CodeDispute, Message: "100%"})
	want := httpapi.Error{Status: http.StatusConflict, Code: "dispute", Message: "100%"}
	if got, ok := httpapi.AsError(wrapped); !ok || *got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got, ok := httpapi.AsError(errors.New("no disk")); ok {
		t.Errorf("another error is taken for %+v", got)
	}
}
