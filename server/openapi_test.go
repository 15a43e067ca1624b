package server

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/competition"
	"github.com/turnfold/turnfold/internal/jsonfile"
	"github.com/turnfold/turnfold/player/wire"
	"github.com/turnfold/turnfold/rollup"
	"github.com/turnfold/turnfold/standings"
)

// A spec is as much of openapi.yaml as the tests read.
type spec struct {
	Paths      map[string]map[string]yaml.Node
	Components map[string]map[string]schema
}

type schema struct {
	Ref        string   `yaml:"$ref"`
	AllOf      []schema `yaml:"allOf"`
	Properties map[string]yaml.Node
	Codes      []struct {
		Code    string
		Status  int
		Meaning string
	} `yaml:"x-codes"`
}

func readSpec() spec {
	var s spec
	check(yaml.Unmarshal([]byte(openAPI), &s))
	return s
}

// fieldsOf returns the properties of a schema, with those of the schemas that it extends.
func (s spec) fieldsOf(name string) []string {
	described := s.Components["schemas"][name]
	fields := slices.Collect(maps.Keys(described.Properties))
	for _, part := range described.AllOf {
		fields = append(fields, s.fieldsOf(path.Base(part.Ref))...)
	}
	return fields
}

func roleOf(operation yaml.Node) Role {
	var decoded struct{ Security []map[Role][]string }
	check(operation.Decode(&decoded))
	for _, scheme := range decoded.Security {
		for role := range scheme {
			return role
		}
	}
	return anyone
}

func TestOpenAPIHasTheRoutes(t *testing.T) {
	described := map[string]Role{}
	for path, item := range readSpec().Paths {
		delete(item, "parameters")
		for method, operation := range item {
			described[strings.ToUpper(method)+" "+path] = roleOf(operation)
		}
	}
	served := map[string]Role{}
	for _, r := range new(Server).api() {
		served[r.pattern] = r.role
	}
	if !maps.Equal(described, served) {
		t.Errorf("it describes\n%v\nand the server has\n%v", described, served)
	}
}

func TestOpenAPIHasWhatItRefersTo(t *testing.T) {
	components := readSpec().Components
	for _, ref := range regexp.MustCompile(`#/components/(\w+)/(\w+)`).FindAllStringSubmatch(openAPI, -1) {
		if _, ok := components[ref[1]][ref[2]]; !ok {
			t.Errorf("there is no %s", ref[0])
		}
	}
}

func TestOpenAPIHasTheFields(t *testing.T) {
	spec := readSpec()
	for name, want := range map[string][]string{
		"Challenge":       jsonfile.Fields[wire.Challenge](),
		"Request":         jsonfile.Fields[wire.Request](),
		"Admission":       jsonfile.Fields[wire.Admission](),
		"Ticket":          jsonfile.Fields[wire.Ticket](),
		"TableList":       jsonfile.Fields[wire.TableList](),
		"Listing":         jsonfile.Fields[wire.Listing](),
		"Occupant":        jsonfile.Fields[wire.Occupant](),
		"Event":           jsonfile.Fields[wire.Event](),
		"Offer":           jsonfile.Fields[wire.Offer](),
		"Consent":         jsonfile.Fields[wire.Consent](),
		"Closing":         jsonfile.Fields[wire.Closing](),
		"Update":          jsonfile.Fields[wire.Update](),
		"Clock":           jsonfile.Fields[wire.Clock](),
		"Post":            jsonfile.Fields[wire.Post](),
		"PostReceipt":     jsonfile.Fields[wire.Receipt](),
		"ErrorBody":       jsonfile.Fields[httpapi.ErrorBody](),
		"Error":           jsonfile.Fields[httpapi.Error](),
		"CompetitionList": jsonfile.Fields[httpapi.CompetitionList](),
		"Job":             jsonfile.Fields[httpapi.Job](),
		"Receipt":         jsonfile.Fields[httpapi.Receipt](),
		"Verdict":         jsonfile.Fields[httpapi.Verdict](),
		"ResultPage":      jsonfile.Fields[httpapi.ResultPage](),
		"SeasonCounts":    jsonfile.Fields[rollup.Counts](),
		"EntryPage":       jsonfile.Fields[httpapi.EntryPage](),
		"Entry":           jsonfile.Fields[rollup.Entry](),
		"Terms":           jsonfile.Fields[competition.Terms](),
		"Competition":     jsonfile.Fields[competition.Competition](),
		"Result":          jsonfile.Fields[competition.Result](),
		"Dispute":         jsonfile.Fields[competition.Dispute](),
		"Standings":       jsonfile.Fields[competition.Standings](),
		"MatchFile":       jsonfile.Fields[competition.MatchFile](),
		"Ruling":          jsonfile.Fields[competition.Ruling](),
		"Decision":        jsonfile.Fields[competition.Decision](),
		"Player":          jsonfile.Fields[competition.Player](),
		"Opponent":        jsonfile.Fields[standings.Opponent](),
	} {
		got := slices.Sorted(slices.Values(spec.fieldsOf(name)))
		if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s is described with %v, and has %v", name, got, want)
		}
	}
}

func TestOpenAPIHasTheErrorCodes(t *testing.T) {
	var described []httpapi.Code
	for _, row := range readSpec().Components["schemas"]["Error"].Codes {
		described = append(described, httpapi.Code{Name: row.Code, Status: row.Status, Meaning: row.Meaning})
	}
	if !slices.Equal(described, httpapi.Codes()) {
		t.Errorf("it describes\n%v\nand the table has\n%v", described, httpapi.Codes())
	}
}
