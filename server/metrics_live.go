package server

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/turnfold/turnfold/action"
	"github.com/turnfold/turnfold/player/wire"
)

// liveMetrics count what happens in live play.
type liveMetrics struct {
	signups, actions, timeouts prometheus.Counter
	closings                   *prometheus.CounterVec
}

func (m *metrics) countLivePlay() {
	counter := func(name, help string) prometheus.Counter {
		return m.factory.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	m.signups = counter("turnfold_signups_total", "Players who signed themselves up.")
	m.actions = counter("turnfold_live_actions_total", "Actions stored and relayed.")
	m.timeouts = counter("turnfold_live_timeouts_total", "Seats that were timed out.")
	m.closings = m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: "turnfold_live_closed_total",
		Help: "Live matches that were counted, uncounted or cancelled.",
	}, []string{"stage"})
}

func (s *Server) watchLivePlay() {
	for _, stage := range []wire.Stage{wire.Seating, wire.Playing, wire.Proving} {
		s.metrics.factory.NewGaugeFunc(prometheus.GaugeOpts{
			Name:        "turnfold_live_matches",
			Help:        "Live matches that have no result yet.",
			ConstLabels: prometheus.Labels{"stage": string(stage)},
		}, func() float64 { return float64(s.relay.Count(stage)) })
	}
	s.metrics.gauge("turnfold_lobby_players", "Tickets in all the queues.", func() float64 {
		return float64(s.lobby.Size())
	})
	s.metrics.gauge("turnfold_streams", "Requests that follow a live match or wait in a queue.", func() float64 {
		return float64(s.limits.streams.count())
	})
}

// relayed counts events that a table has stored.
func (m *liveMetrics) relayed(events []wire.Event) {
	for _, e := range events {
		if e.Closed != nil {
			m.closings.WithLabelValues(string(e.Closed.Stage)).Inc()
		}
		if e.Action != nil {
			m.actions.Inc()
		}
		if e.Action != nil && e.Action.Kind == action.Timeout {
			m.timeouts.Inc()
		}
	}
}
