package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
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
	cmd := p.command(command{
		name:    "bench",
		summary: "time the hot path beside stock gnark, which takes a few minutes; or show or compare saved results",
		proves:  true,
		args:    []string{"[WORD]…"},
		example: "bench --only prove-action -o new.json",
		flags:   slices.Concat([]urfave.Flag{p.gameFlag()}, benchRunFlags(), benchOutputFlags()),
		run:     runBench,
	})
	// These are not subcommands, since a command that has some cannot run by itself.
	cmd.ArgsUsage = "[compare OLD NEW | show RESULT]"
	return cmd
}

// benchRunFlags choose what is measured.
func benchRunFlags() []urfave.Flag {
	number := func(name, usage, byDefault string) urfave.Flag {
		flag := numberFlag(name, usage)
		flag.DefaultText = byDefault
		return flag
	}
	comparisons := strings.Join(bench.Comparisons(), ", ")
	return []urfave.Flag{
		&urfave.StringFlag{
			Name: "only",
			Usage: "run only the comparison `NAME`, or several with commas: " + comparisons +
				"; merge runs only if it is named, since its keys take gigabytes",
		},
		number("count", "time each side `N` times", "9 for an action, 3 for a fold, else 1"),
		number("threads", "run both sides on `N` threads", "all"),
		&urfave.BoolFlag{Name: "no-baseline", Usage: "time only turnfold"},
		&urfave.Int64Flag{Name: "seed", Usage: "play the matches of seed `S`", Base: 10},
		number("actions", "prove matches of `N` actions", "120 for game, 250 for game-packed"),
		&urfave.StringFlag{Name: "lengths", Usage: "also time turnfold on matches of these `LENGTHS`, such as 20,100"},
		number(
			"baseline-domain",
			"measure a match's baseline on the actions that fill 2^`K` constraints",
			"18 for game, 19 for game-packed",
		),
		&urfave.StringFlag{Name: "keep-keys", Usage: "keep the benchmark's keys in `DIR` for the next run"},
	}
}

// benchOutputFlags choose what is printed and saved.
func benchOutputFlags() []urfave.Flag {
	formats := strings.Join(benchFormats, ", ")
	return []urfave.Flag{
		&urfave.StringFlag{Name: "format", Usage: "print as `FORMAT`: " + formats, Value: benchFormats[0]},
		outputFlag("also save the result as JSON in `FILE`"),
		&urfave.StringFlag{Name: "chart", Usage: "also draw cost by stage and by length as SVG in `FILE`"},
		&urfave.StringFlag{
			Name:  "cpuprofile",
			Usage: "write a CPU profile to `FILE`; timed work has the tag side=ours or side=baseline",
		},
		&urfave.StringFlag{Name: "memprofile", Usage: "write a profile of allocations to `FILE`"},
	}
}

func runBench(c call) error {
	format := c.String("format")
	if !slices.Contains(benchFormats, format) {
		return usage("there is no format %.40q, only %s", format, strings.Join(benchFormats, ", "))
	}
	c.json = c.json || format == "json"
	out, err := c.optionalOutput()
	if err != nil {
		return err
	}
	if err := c.checkBenchFiles(); err != nil {
		return err
	}

	var result *bench.Report
	args := c.Args().Slice()
	switch {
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

	// A run takes minutes, so each file is written even if the other cannot be.
	resultErr := out.write(result)
	chartErr := c.writeIfAsked("chart", result.WriteChart)
	if err := errors.Join(resultErr, chartErr); err != nil {
		return err
	}
	if format == "benchstat" && !c.json {
		return result.WriteBenchstat(c.stdout)
	}
	return report(c, result, func(w io.Writer) { describeBench(w, result) })
}

// checkBenchFiles fails, before the long work, if the chart or a profile could not be written.
func (c call) checkBenchFiles() error {
	for _, file := range []struct {
		flag string
		kind fileKind
	}{
		{"chart", chartKind},
		{"cpuprofile", profileKind},
		{"memprofile", profileKind},
	} {
		if !c.IsSet(file.flag) {
			continue
		}
		path := c.String(file.flag)
		if path == atomicfile.Stdout {
			return usage("--%s needs a file; only -o can be standard output", file.flag)
		}
		if err := c.checkOutput(output(path), file.kind); err != nil {
			return err
		}
	}
	return nil
}

func (c call) benchOptions() (bench.Options, error) {
	opts := bench.Options{
		Seed:       c.Int64("seed"),
		Kernel:     c.String("kernel"),
		NoBaseline: c.Bool("no-baseline"),
		KeysHome:   c.String("keep-keys"),
		OnStep:     func(step string) { c.notice("%s.", step) },
	}
	if c.IsSet("only") {
		opts.Only = strings.Split(c.String("only"), ",")
	}
	var err error
	for _, number := range []struct {
		flag   string
		option *int
	}{
		{"count", &opts.Count},
		{"threads", &opts.Threads},
		{"actions", &opts.Actions},
		{"baseline-domain", &opts.BaselineDomain},
	} {
		*number.option, err = c.positive(number.flag)
		if err != nil {
			return opts, err
		}
	}
	opts.Lengths, err = c.benchLengths()
	if err != nil {
		return opts, err
	}
	opts.Game, err = c.game()
	return opts, err
}

func (c call) benchLengths() ([]int, error) {
	if !c.IsSet("lengths") {
		return nil, nil
	}
	var lengths []int
	for word := range strings.SplitSeq(c.String("lengths"), ",") {
		length, err := strconv.Atoi(word)
		if err != nil {
			return nil, usage("--lengths needs numbers with commas between, not %.40q", word)
		}
		lengths = append(lengths, length)
	}
	return lengths, nil
}

// measure runs the benchmark, and writes any profiles that the flags ask for.
func (c call) measure() (*bench.Report, error) {
	opts, err := c.benchOptions()
	if err != nil {
		return nil, err
	}
	var cpuProfile bytes.Buffer
	if c.IsSet("cpuprofile") {
		opts.CPUProfile = &cpuProfile
	}
	// A run that is killed would leave gigabytes of temporary keys, so the first signal only
	// cancels it. gnark cannot be interrupted, so a second signal still kills.
	ctx, stopCatching := signal.NotifyContext(c.Context.Context, os.Interrupt, syscall.SIGTERM)
	defer stopCatching()
	context.AfterFunc(ctx, stopCatching)

	result, err := bench.Run(ctx, opts)
	if errors.Is(err, bench.ErrOptions) {
		return nil, usage("%v", err)
	}
	if err != nil {
		return nil, err
	}
	cpuErr := c.writeIfAsked("cpuprofile", func(w io.Writer) error {
		_, err := cpuProfile.WriteTo(w)
		return err
	})
	memoryErr := c.writeIfAsked("memprofile", bench.WriteMemoryProfile)
	return result, errors.Join(cpuErr, memoryErr)
}

func (c call) compareBenches(oldPath, newPath string) error {
	before, oldErr := readFile(oldPath, bench.ReadReport)
	after, newErr := readFile(newPath, bench.ReadReport)
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	difference := bench.Compare(before, after)
	return report(c, difference, func(w io.Writer) { describeBenchDifference(w, difference) })
}

// writeIfAsked fills the file that a flag names, if it is set.
func (c call) writeIfAsked(flag string, fill func(io.Writer) error) error {
	if !c.IsSet(flag) {
		return nil
	}
	return atomicfile.Stream(c.String(flag), outputPermissions, fill)
}
