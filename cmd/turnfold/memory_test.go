package main_test

import (
	"regexp"
	"strconv"
	"testing"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

var memoryLimitMetric = regexp.MustCompile(`(?m)^go_gc_gomemlimit_bytes (\S+)`)

// fetchMemoryLimit returns the limit of a process's Go runtime, from its page of metrics.
func fetchMemoryLimit(t testing.TB, metricsURL string) int64 {
	t.Helper()
	metrics := fetch(t, metricsURL)
	groups := memoryLimitMetric.FindStringSubmatch(metrics)
	if groups == nil {
		t.Fatalf("the metrics have no limit:\n%s", metrics)
	}
	limit, err := strconv.ParseFloat(groups[1], 64)
	check(t, err)
	return int64(limit)
}

// The runtime gets nine tenths of --max-memory, or GOMEMLIMIT if that is less. With
// neither, it is as if the flag said 2GB.
func TestServeLimitsItsMemory(t *testing.T) {
	t.Parallel()
	cases := []struct {
		goMemLimit, flags string
		want              int64
	}{
		{want: 1.8e9},
		{flags: "--max-memory 2GB", want: 1.8e9},
		{goMemLimit: "8GiB", want: 8 * gibibyte},
		{goMemLimit: "8GiB", flags: "--max-memory 3GB", want: 2.7e9},
		{goMemLimit: "1GiB", flags: "--max-memory 3GB", want: gibibyte},
	}
	for _, c := range cases {
		serve := newUser(t).command(serveCommand + " " + c.flags)
		serve.Env = append(serve.Env, "GOMEMLIMIT="+c.goMemLimit)
		server := startServer(t, serve)
		if got := fetchMemoryLimit(t, server.url+"/metrics"); got != c.want {
			t.Errorf("with GOMEMLIMIT=%s %s the limit is %d, not %d", c.goMemLimit, c.flags, got, c.want)
		}
	}
}
