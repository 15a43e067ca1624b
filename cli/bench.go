package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"syscall"

	urfave "github.com/urfave/cli/v2"

	"github.com/turnfold/turnfold/bench"
	"github.com/turnfold/turnfold/internal/atomicfile"
)

var benchFormats = []string{"table", "json", "benchstat"}

func (p *program) bench() *urfave.Command {
	defaulting := func(name, usage, value string) urfave.Flag {
		flag := numberFlag(name, usage)
		flag.DefaultText = value
		return flag
	}
	cmd := p.command(command{
		name: "bench", summary: "time the hot path beside stock gnark, which takes a few minutes; or show or compare saved results",
		proves: true,
		args:   []string{"[WORD]…"}, example: "bench --only prove-action -o new.json",
		flags: []urfave.Flag{
			p.gameFlag(),
			&urfave.StringFlag{Name: "only", Usage: "run only the comparison `NAME`, or several with commas: " + strings.Join(bench.Comparisons(), ", ")},
			defaulting("count", "time each side `N` times", "9 for an action, 3 for a fold, else 1"),
			defaulting("threads", "run both sides on `N` threads", "all"),
			&urfave.BoolFlag{Name: "no-baseline", Usage: "time only turnfold"},
			&urfave.Int64Flag{Name: "seed", Usage: "play the matches of seed `S`", Base: 10},
			defaulting("actions", "prove matches of `N` actions", "120 for game, 250 for game-packed"),
			&urfave.StringFlag{Name: "lengths", Usage: "also time turnfold on matches of these `LENGTHS`, such as 20,100"},
			defaulting("baseline-domain", "measure a match's baseline on the actions that fill 2^`K` constraints", "18 for game, 19 for game-packed"),
			&urfave.StringFlag{Name: "keep-keys", Usage: "keep the benchmark's keys in `DIR` for the next run"},
			&urfave.StringFlag{Name: "format", Usage: "print as `FORMAT`: " + strings.Join(benchFormats, ", "), Value: benchFormats[0]},
			outputFlag("also save the result as JSON in `FILE`"),
			&urfave.StringFlag{Name: "chart", Usage: "also draw cost by stage and by length as SVG in `FILE`"},
			&urfave.StringFlag{Name: "cpuprofile", Usage: "write a CPU profile to `FILE`; timed work has the tag side=ours or side=baseline"},
			&urfave.StringFlag{Name: "memprofile", Usage: "write a profile of allocations to `FILE`"},
		},
		run: runBench,
	})
	// These are not subcommands, since a command that has some cannot run by itself.
	cmd.ArgsUsage = "[compare OLD NEW | show RESULT]"
	return cmd
}

func runBench(c call) error {
	if !slices.Contains(benchFormats, c.String("format")) {
		return usage("there is no format %.40q, only %s", c.String("format"), strings.Join(benchFormats, ", "))
	}
	c.json = c.json || c.String("format") == "json"
	out, err := c.optionalOutput()
	if err != nil {
		return err
	}
	kinds := map[string]fileKind{"chart": chartKind, "cpuprofile": profileKind, "memprofile": profileKind}
	for flag, kind := range kinds {
		if !c.IsSet(flag) {
			continue
		}
		if c.String(flag) == atomicfile.Stdout {
			return usage("--%s needs a file; only -o can be standard output", flag)
		}
		if err := c.checkOutput(output(c.String(flag)), kind); err != nil {
			return err
		}
	}

	var result *bench.Report
	switch args := c.Args().Slice(); {
	case len(args) == 0:
		result, err = c.measure()
	case len(args) == 2 && args[0] == "show":
		result, err = readFile(args[1], bench.ReadReport)
	case len(args) == 3 && args[0] == "compare":
		return c.compareBenches(args[1], args[2])
	default:
		return usage("bench takes no arguments, or compare OLD NEW, or show RESULT")
	}
	if err != nil {
		return err
	}
	if err := errors.Join(out.write(result), c.writeIfAsked("chart", result.WriteChart)); err != nil {
		return err
	}
	if c.String("format") == "benchstat" && !c.json {
		return result.WriteBenchstat(c.stdout)
	}
	return report(c, result, func(w io.Writer) { describeBench(w, result) })
}

func (c call) benchOptions() (o bench.Options, err error) {
	o = bench.Options{
		Seed: c.Int64("seed"), Kernel: c.String("kernel"), NoBaseline: c.Bool("no-baseline"), KeysHome: c.String("keep-keys"),
		OnStep: func(step string) { c.notice("%s.", step) },
	}
	if c.IsSet("only") {
		o.Only = strings.Split(c.String("only"), ",")
	}
	for flag, value := range map[string]*int{"count": &o.Count, "threads": &o.Threads, "actions": &o.Actions, "baseline-domain": &o.BaselineDomain} {
		*value, err = c.positive(flag)
		if err != nil {
			return o, err
		}
	}
	if c.IsSet("lengths") {
		for word := range strings.SplitSeq(c.String("lengths"), ",") {
			length, err := strconv.Atoi(word)
			if err != nil {
				return o, usage("--lengths needs numbers with commas between, not %.40q", word)
			}
			o.Lengths = append(o.Lengths, length)
		}
	}
	o.Game, err = c.game()
	return o, err
}

// measure runs the benchmark under any profilers that the flags ask for.
func (c call) measure() (*bench.Report, error) {
	opts, err := c.benchOptions()
	if err != nil {
		return nil, err
	}
	var cpuProfile bytes.Buffer
	if c.IsSet("cpuprofile") {
		if err := pprof.StartCPUProfile(&cpuProfile); err != nil {
			return nil, err
		}
	}
	// A run that is killed would leave gigabytes of temporary keys.
	ctx, stop := signal.NotifyContext(c.Context.Context, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // gnark cannot be interrupted, so let a second signal kill
	result, err := bench.Run(ctx, opts)
	pprof.StopCPUProfile()
	if errors.Is(err, bench.ErrOptions) {
		return nil, usage("%v", err)
	} else if err != nil {
		return nil, err
	}
	return result, errors.Join(
		c.writeIfAsked("cpuprofile", func(w io.Writer) error {
			_, err := cpuProfile.WriteTo(w)
			return err
		}),
		c.writeIfAsked("memprofile", func(w io.Writer) error {
			runtime.GC() // the profile is as of the last collection
			return pprof.Lookup("allocs").WriteTo(w, 0)
		}))
}

// writeIfAsked fills the file that a flag names, if it is set.
func (c call) writeIfAsked(flag string, fill func(io.Writer) error) error {
	if !c.IsSet(flag) {
		return nil
	}
	return atomicfile.Stream(c.String(flag), 0o666, fill)
}
