package main_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/turnfold/turnfold/"

// An importRule forbids some packages to import others.
type importRule struct {
	why string
	// packages are patterns for "go list", relative to the module and separated by spaces.
	packages string
	// indirect extends the rule to all that the packages link, beyond what they import themselves.
	indirect bool
	// forbidden is a regular expression that no import path may match.
	forbidden string
}

var importRules = []importRule{
	{
		why: "only the baselines in bench use gnark's emulated fields and curves",
		packages: "action/... rules/... phase turn game aggregator/... keys/... storage player/... standings " +
			"competition/... client/... server/... cluster/... ceremony/... cli/... cmd/... internal/...",
		forbidden: `gnark/std/(math|algebra)/emulated`,
	},
	{
		why:       "the engine names no game",
		packages:  "action/... rules phase turn game aggregator storage bench cli rules/rulestest",
		indirect:  true,
		forbidden: `rules/(arena|compass|wolf|checkers|arkanoid|lottery)`,
	},
	{
		why:      "a game imports only the SDK",
		packages: "rules/arena rules/compass rules/wolf rules/checkers rules/arkanoid rules/lottery",
		// A path that starts with a domain is outside the standard library. This matches those
		// of other owners, those of ours that do not start like "rules", and those below rules.
		forbidden: `^[^/]+\.[^/]+/(?:[^t]|turnfold/turnfold/(?:[^r]|rules/))`,
	},
	{
		why:       "a verifier links no store, cluster or server",
		packages:  "aggregator standings",
		indirect:  true,
		forbidden: `pebble|temporal|prometheus`,
	},
	{
		why:       "imports run one way",
		packages:  "action/...",
		indirect:  true,
		forbidden: module + `(rules|phase|turn|game|aggregator|storage)$`,
	},
}

func TestImports(t *testing.T) {
	t.Parallel()
	for _, rule := range importRules {
		imports := rule.listImports(t)
		if imports == "" {
			t.Errorf("%s, but %s import nothing to check", rule.why, rule.packages)
		}
		forbidden := regexp.MustCompile(`(?m)` + rule.forbidden + `.*`)
		if found := forbidden.FindString(imports); found != "" {
			t.Errorf("%s, yet there is %s", rule.why, found)
		}
	}
}

// listImports returns the import paths that the rule judges, one on each line.
func (r importRule) listImports(t *testing.T) string {
	template := `{{join .Imports "\n"}}`
	if r.indirect {
		template = `{{join .Deps "\n"}}`
	}
	args := []string{"list", "-f", template}
	for name := range strings.FieldsSeq(r.packages) {
		args = append(args, module+name)
	}
	return stdoutOf(t, exec.CommandContext(t.Context(), "go", args...))
}
