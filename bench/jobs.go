package bench

import "time"

// A job is work that both turnfold and gnark can do. Timing the two gives a [Comparison].
type job struct {
	name string
	// baseline names gnark's way of doing it.
	baseline    string
	defaultRuns int
	// usualDuration is about how long it takes for Arena on two cores, with no options.
	usualDuration time.Duration
	// prepare does, untimed, what both sides need.
	prepare func(*runner) (sides, error)
}

const (
	setupJob      = "setup"
	packedGameJob = "game-packed"
	mergeJob      = "merge"
)

// The first three jobs are in proof.go, the next two in match.go, and the last in merge.go.
var jobs = []job{
	{
		name:          "prove-action",
		baseline:      "gnark-prover",
		defaultRuns:   9,
		usualDuration: 10 * time.Second,
		prepare:       (*runner).prepareAction,
	},
	{
		name:          "prove-fold",
		baseline:      "gnark-prover",
		defaultRuns:   3,
		usualDuration: 40 * time.Second,
		prepare:       (*runner).prepareFold,
	},
	{
		name:          setupJob,
		baseline:      "gnark-setup",
		defaultRuns:   1,
		usualDuration: 90 * time.Second,
		prepare:       (*runner).prepareSetup,
	},
	{
		name:          "game",
		baseline:      "gnark-recursion",
		defaultRuns:   1,
		usualDuration: 130 * time.Second,
		prepare:       (*runner).prepareGame,
	},
	{
		name:          packedGameJob,
		baseline:      "gnark-monolith",
		defaultRuns:   1,
		usualDuration: 50 * time.Second,
		prepare:       (*runner).preparePackedGame,
	},
	{
		name:          mergeJob,
		baseline:      emulatedName,
		defaultRuns:   1,
		usualDuration: 3 * time.Minute,
		prepare:       (*runner).prepareMerge,
	},
}

// Comparisons returns the names of the comparisons, in the order they run.
func Comparisons() []string {
	var names []string
	for _, j := range jobs {
		names = append(names, j.name)
	}
	return names
}

// A side does a job once. It gets ready untimed, and then calls [stopwatch.time].
type side func(*stopwatch) error

// sides are the two ways to do one job.
type sides struct {
	// method says what is timed.
	method string
	ours   side
	// prepareBaseline can take long, so it is called only if the baseline is to be timed.
	prepareBaseline func() (baseline, error)

	// actions is the length of the match, if the job is to prove one.
	actions int
	// prepareLength is set if the job is to prove a match. It prepares our side for another length.
	prepareLength func(actions int) (ours side, played int, err error)
	// proofs is how many Groth16 proofs are merged, if that is the job.
	proofs int
}

// A baseline is gnark's side of a job.
type baseline struct {
	run side
	// actions is how many of a match's actions it proves, or 0 if it proves them all.
	actions int
	// proofs is how many of a merge's proofs it verifies.
	proofs int
}
