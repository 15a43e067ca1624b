package cli

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/keys"
)

func (p *program) version() *urfave.Command {
	return p.command(command{
		name:    "version",
		summary: "show this program's version, as --version does",
		example: "version",
		run:     showVersion,
	})
}

type versionResult struct {
	Version string `json:"version"`
	Go      string `json:"go"`
	// Kernel is the one of Kernels that would be used.
	Kernel  string   `json:"kernel"`
	Kernels []string `json:"kernels"`
	// Games has the latest version of each game's rules.
	Games map[string]int `json:"games"`
}

func showVersion(c call) error {
	kernel, err := keys.ChooseKernel(c.String("kernel"))
	if err != nil {
		return err
	}
	result := versionResult{
		Version: moduleVersion(),
		Go:      runtime.Version(),
		Kernel:  kernel,
		Kernels: keys.Kernels(),
		Games:   map[string]int{},
	}
	for _, g := range c.games {
		result.Games[g.Name] = max(g.Version, result.Games[g.Name])
	}
	return report(c, result, func(w io.Writer) {
		fmt.Fprintf(w, "%s %s, built with %s\n", c.App.Name, result.Version, result.Go)
		fmt.Fprintf(w, "  kernel %s, of %s\n", result.Kernel, strings.Join(result.Kernels, ", "))
		for _, g := range c.games {
			fmt.Fprintf(w, "  %s, rules version %d\n", g.Name, g.Version)
		}
	})
}

func moduleVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" {
		return "unknown"
	}
	return info.Main.Version
}
