package bench

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/rules"
)

// ErrOptions reports options with which nothing can be measured.
var ErrOptions = errors.New("cannot benchmark")

// The range of [Options.BaselineDomain].
const (
	MinBaselineDomain = 15
	MaxBaselineDomain = 24
)

// The defaults of [Options.Actions] and [Options.BaselineDomain], for game and for game-packed.
const (
	defaultActions       = 120
	defaultPackedActions = 250

	defaultRecursionDomain = 18
	defaultMonolithDomain  = 19
)

// Options choose what to measure. Only Game is required.
type Options struct {
	Game *rules.Game
	// Seed picks the matches that the game's bots play.
	Seed int64
	// Only names some of [Comparisons] to run. If it is empty, all that suit the game run,
	// except merge, whose keys take gigabytes.
	Only []string
	// Count is how often each side is timed, or 0 for each comparison's own default.
	Count int
	// Threads is GOMAXPROCS while the run lasts, for both sides, or 0 to leave it.
	Threads int
	// Kernel names the arithmetic of our side, as it does for a key set.
	Kernel string
	// NoBaseline times our side alone.
	NoBaseline bool

	// Actions is the length of match that game and game-packed ask the bots for,
	// or 0 for 120 and 250. Our side is also timed at each of Lengths.
	Actions int
	Lengths []int
	// BaselineDomain is the base-2 logarithm of the domain that gnark-recursion and
	// gnark-monolith fill with a match's first actions, or 0 for 18 and 19.
	BaselineDomain int
	// KeysHome, if set, keeps keys from one run to the next. Proofs are never kept.
	KeysHome string

	// CPUProfile, if set, receives a pprof profile of the whole run. Timed work has the
	// tag side=ours or side=baseline.
	CPUProfile io.Writer
	// OnStep, if set, is told of each long step before it starts.
	OnStep func(string)
}

func (o Options) check() error {
	for _, name := range o.Only {
		if !slices.Contains(Comparisons(), name) {
			return badOptions("there is no comparison %.40q, only %s", name, strings.Join(Comparisons(), ", "))
		}
	}
	isDomainInRange := MinBaselineDomain <= o.BaselineDomain && o.BaselineDomain <= MaxBaselineDomain
	isBadLength := func(actions int) bool { return actions < 1 || actions > game.MaxActions }
	switch {
	case o.Game.HasSecrets() && slices.Contains(o.Only, packedGameJob):
		return badOptions("%s has secrets, so its actions cannot be packed", o.Game.Name)
	case o.BaselineDomain != 0 && !isDomainInRange:
		return badOptions("a baseline's domain is from 2^%d to 2^%d", MinBaselineDomain, MaxBaselineDomain)
	case o.Count < 0 || o.Threads < 0 || o.Actions < 0:
		return badOptions("a number of runs, threads or actions is negative")
	case o.Actions > game.MaxActions || slices.ContainsFunc(o.Lengths, isBadLength):
		return badOptions("a match has from 1 to %d actions", game.MaxActions)
	}
	return nil
}

func badOptions(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrOptions, fmt.Sprintf(format, args...))
}

func (o Options) chosenJobs() []job {
	var chosen []job
	for _, j := range jobs {
		if o.chooses(j) {
			chosen = append(chosen, j)
		}
	}
	return chosen
}

func (o Options) chooses(j job) bool {
	if len(o.Only) > 0 {
		return slices.Contains(o.Only, j.name)
	}
	switch j.name {
	case mergeJob:
		return false
	case packedGameJob:
		return !o.Game.HasSecrets()
	}
	return true
}
