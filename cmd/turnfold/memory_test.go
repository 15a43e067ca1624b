package main_test

import (
	"regexp"
	"strconv"
	"testing"
)

// memoryLimitIn returns the Go runtime's limit from a page of metrics.
func memoryLimitIn(t *testing.T, metrics string) int64 {
	t.Helper()
	groups := regexp.MustCompile(`(?m)^go_gc_gomemlimit_bytes (\S+)`).FindStringSubmatch(metrics)
	if groups == nil {
		t.Fatalf("the metrics have no limit:\n%s", metrics)
	}
	limit, err := strconv.ParseFloat(groups[1], 64)
	if err != nil {
		t.Fatal(err)
	}
	return int64(limit)
}

func TestServeLimitsItsMemory(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		variable, flag string
		want           int64
	}{
		{"", "", 1.8e9},
		{"", " --max-memory 2GB", 1.8e9},
		{"8GiB", "", 8 << 30},
		{"8GiB", " --max-memory 3GB", 2.7e9},
		{"1GiB", " --max-memory 3GB", 1 << 30},
	} {
		d := newDesk(t)
		server := d.command(serveLine + c.flag)
		server.Env = append(server.Env, "GOMEMLIMIT="+c.variable)
		if got := memoryLimitIn(t, fetch(t, d.listen(server)+"/metrics")); got != c.want {
			t.Errorf("with GOMEMLIMIT=%s%s the limit is %d, not %d", c.variable, c.flag, got, c.want)
		}
	}
}
