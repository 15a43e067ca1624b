package cluster

import (
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// The buckets of a proof's time double, from the quickest up to about seven minutes.
const (
	quickestBucket = 50 * time.Millisecond
	bucketCount    = 14
)

// Metrics count a worker's proofs, and serve the counts to Prometheus.
type Metrics struct {
	http.Handler
	underWay *prometheus.GaugeVec
	ended    *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

// NewMetrics returns the metrics of one worker, and of its process.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	factory := promauto.With(registry)
	return &Metrics{
		Handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		underWay: factory.NewGaugeVec(prometheus.GaugeOpts{
			Name: "turnfold_worker_proofs_running", Help: "Proofs being made.",
		}, []string{"circuit"}),
		ended: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "turnfold_worker_proofs_total", Help: "Attempts at a proof, by outcome: proved, or the fault.",
		}, []string{"circuit", "outcome"}),
		seconds: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "turnfold_worker_proof_seconds", Help: "Time to make a proof, with any loading of keys.",
			Buckets: prometheus.ExponentialBuckets(quickestBucket.Seconds(), 2, bucketCount),
		}, []string{"circuit"}),
	}
}

// begin counts a proof as running until end is called.
func (m *Metrics) begin(circuit string) (end func(error)) {
	started := time.Now()
	m.underWay.WithLabelValues(circuit).Inc()
	return func(err error) {
		outcome := "proved"
		if err != nil {
			outcome = faultOf(err)
		} else {
			m.seconds.WithLabelValues(circuit).Observe(time.Since(started).Seconds())
		}
		m.ended.WithLabelValues(circuit, outcome).Inc()
		m.underWay.WithLabelValues(circuit).Dec()
	}
}
