package cli

import (
	"fmt"
	"runtime/debug"
	"time"

	"github.com/dustin/go-humanize"
	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/aggregator/cost"
	"github.com/turnfold/turnfold/server"
)

func serveSeasonFlags() []urfave.Flag {
	return []urfave.Flag{
		&urfave.StringFlag{
			Name:  "seasons",
			Usage: "keep season proofs of `WHICH` competitions: all, none, or those for which one has been asked",
			Value: "asked",
		},
		&urfave.DurationFlag{
			Name:  "season-every",
			Usage: "let new results gather for `TIME` between the rounds of a season proof",
			Value: time.Minute,
		},
	}
}

// seasonOptions keeps to --max-memory if that is given. Otherwise a round may take more than a server's usual
// limit, but only on a machine that has room for both.
func (c call) seasonOptions(maxMemory uint64) (server.SeasonOptions, error) {
	which := c.String("seasons")
	every := c.Duration("season-every")
	switch {
	case which != "all" && which != "asked" && which != "none":
		return server.SeasonOptions{}, usage("--seasons is all, none or asked, not %.40q", which)
	case every <= 0:
		return server.SeasonOptions{}, usage("--season-every needs a time above 0, not %v", every)
	case which == "none":
		return server.SeasonOptions{}, nil
	}
	options := server.SeasonOptions{Every: every, ForAll: which == "all", MaxMemory: maxMemory}
	if !c.IsSet("max-memory") && workerMemory() >= maxMemory+cost.SeasonMemory {
		options.MaxMemory = cost.SeasonMemory
		options.OnRound = func() func() {
			usual := debug.SetMemoryLimit(-1)
			c.limitMemory(maxMemory + cost.SeasonMemory)
			return func() { debug.SetMemoryLimit(usual) }
		}
	}
	if options.MaxMemory >= cost.SeasonMemory {
		return options, nil
	}
	why := fmt.Sprintf("season proofs need a --max-memory of %s", humanize.Bytes(cost.SeasonMemory))
	if options.ForAll {
		return options, usage("%s", why)
	}
	return server.SeasonOptions{Unavailable: why}, nil
}
