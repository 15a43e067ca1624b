package relay

import (
	"testing"
	"time"
)

func TestUptimeStopsWhileNoActionCanBeTaken(t *testing.T) {
	var u uptime
	moment := time.Unix(0, 0)
	for _, step := range []struct {
		passes time.Duration
		runsOn bool
		want   time.Duration
	}{
		{time.Hour, true, 0},                     // before the server starts
		{tickTime, true, tickTime},               // while it runs
		{time.Hour, false, tickTime + maxStride}, // while its machine is suspended
		{time.Hour, true, tickTime + maxStride},  // while its disk is full
		{tickTime, true, 2*tickTime + maxStride},
	} {
		moment = moment.Add(step.passes)
		u.tick(moment, step.runsOn)
		if u.total != step.want {
			t.Errorf("after %+v the uptime is %v", step, u.total)
		}
	}
}

func TestARestartLeavesTimeToReconnect(t *testing.T) {
	const allowed = time.Minute
	for used, want := range map[time.Duration]time.Duration{
		time.Second:           allowed - time.Second,
		allowed - time.Second: reconnectingTime,
		allowed + time.Second: reconnectingTime,
	} {
		table := Table{relay: &Relay{uptime: &uptime{total: used}}}
		table.state.Offer.ClockSeconds = int(allowed.Seconds())
		table.allowReconnecting()
		if left := table.timeLeft(table.state); left != want {
			t.Errorf("with %v used, %v is left", used, left)
		}
	}
}
