package server

import (
	"context"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/felixge/httpsnoop"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client"
	"github.com/turnfold/turnfold/game"
	"github.com/turnfold/turnfold/keys"
	"github.com/turnfold/turnfold/server/internal/jobs"
	"github.com/turnfold/turnfold/storage"
)

// No label's value comes from a request, so the number of series is bounded.
type metrics struct {
	promauto.Factory
	page http.Handler

	requests, verifications, proofs *prometheus.CounterVec
	requestTime, provingTime        *prometheus.HistogramVec
}

func newMetrics(store *storage.Store) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m := &metrics{Factory: promauto.With(registry), page: promhttp.HandlerFor(registry, promhttp.HandlerOpts{})}
	m.requests = m.NewCounterVec(prometheus.CounterOpts{
		Name: "turnfold_http_requests_total", Help: "Requests answered.",
	}, []string{"route", "status"})
	m.requestTime = m.NewHistogramVec(prometheus.HistogramOpts{
		Name: "turnfold_http_request_seconds", Help: "Time to answer a request.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 8),
	}, []string{"route"})
	m.verifications = m.NewCounterVec(prometheus.CounterOpts{
		Name: "turnfold_verifications_total", Help: "Uploaded matches, by outcome: counted, duplicate or the code of a refusal.",
	}, []string{"outcome"})
	m.verifications.WithLabelValues("counted")
	m.proofs = m.NewCounterVec(prometheus.CounterOpts{
		Name: "turnfold_proofs_total", Help: "Groth16 proofs made.",
	}, []string{"circuit"})
	m.provingTime = m.NewHistogramVec(prometheus.HistogramOpts{
		Name: "turnfold_proving_seconds", Buckets: prometheus.ExponentialBuckets(0.004, 4, 9),
		Help: "Time to prove: a batch of leaves or a fold, with any loading of keys, and each stage of a proof made here.",
	}, []string{"stage", "circuit"})

	m.gauge("turnfold_store_writable", "1 unless the disk is full or the store has failed.", func() float64 {
		if store.Writable() != nil {
			return 0
		}
		return 1
	})
	m.gauge("turnfold_pebble_disk_bytes", "Size of the store.", func() float64 { return float64(store.Metrics().DiskSpaceUsage()) })
	m.gauge("turnfold_pebble_memtable_bytes", "Memory for writes not yet flushed.", func() float64 { return float64(store.Metrics().MemTable.Size) })
	m.gauge("turnfold_pebble_read_amplification", "Tables that a read may visit.", func() float64 { return float64(store.Metrics().ReadAmp()) })
	m.gauge("turnfold_pebble_compaction_debt_bytes", "Bytes still to compact.", func() float64 { return float64(store.Metrics().Compact.EstimatedDebt) })
	m.counter("turnfold_pebble_compactions_total", "Compactions finished.", func() float64 { return float64(store.Metrics().Compact.Count) })
	m.counter("turnfold_pebble_flushes_total", "Memtables flushed.", func() float64 { return float64(store.Metrics().Flush.Count) })
	return m
}

func (m *metrics) gauge(name, help string, read func() float64) {
	m.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
}

func (m *metrics) counter(name, help string, read func() float64) {
	m.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, read)
}

func (m *metrics) watch(queue *jobs.Queue) {
	m.gauge("turnfold_queue_jobs", "Jobs with work to do.", func() float64 { jobs, _ := queue.Depth(); return float64(jobs) })
	m.gauge("turnfold_queue_depth", "Proofs that jobs are owed.", func() float64 { _, proofs := queue.Depth(); return float64(proofs) })
}

func (m *metrics) serve(w http.ResponseWriter, r *http.Request) error {
	m.page.ServeHTTP(w, r)
	return nil
}

func (m *metrics) answered(route string, seen httpsnoop.Metrics) {
	m.requests.WithLabelValues(route, strconv.Itoa(seen.Code)).Inc()
	m.requestTime.WithLabelValues(route).Observe(seen.Duration.Seconds())
}

func (m *metrics) judged(receipt client.Receipt, err error) {
	if err != nil {
		m.verifications.WithLabelValues(refusalOf(err).Code).Inc()
		return
	}
	for _, verdict := range receipt.Matches {
		outcome := "counted"
		if verdict.Error != nil {
			outcome = verdict.Error.Code
		} else if verdict.Status == http.StatusOK {
			outcome = "duplicate"
		}
		m.verifications.WithLabelValues(outcome).Inc()
	}
}

// A timedExecutor is called by one job at a time, so one circuit is being proved.
type timedExecutor struct {
	aggregator.Executor
	*metrics
	circuit atomic.Pointer[string]
}

func (m *metrics) timed(executor aggregator.Executor) aggregator.Executor {
	t := &timedExecutor{Executor: executor, metrics: m}
	if local, ok := executor.(*aggregator.Local); ok {
		local.Options.Trace = func(stage keys.Stage, took time.Duration) { t.observe(string(stage), took) }
	}
	return t
}

func (t *timedExecutor) observe(stage string, took time.Duration) {
	t.provingTime.WithLabelValues(stage, *t.circuit.Load()).Observe(took.Seconds())
}

func (t *timedExecutor) measure(stage, circuit string, proofs int, prove func() error) error {
	t.circuit.Store(&circuit)
	started := time.Now()
	if err := prove(); err != nil {
		return err
	}
	t.observe(stage, time.Since(started))
	t.proofs.WithLabelValues(circuit).Add(float64(proofs))
	return nil
}

func (t *timedExecutor) ProveLeaves(ctx context.Context, c keys.Circuit, witnesses []game.Witness, done func(int, aggregator.Groth16) error) error {
	return t.measure("leaves", c.Name, len(witnesses), func() error { return t.Executor.ProveLeaves(ctx, c, witnesses, done) })
}

func (t *timedExecutor) Fold(ctx context.Context, s aggregator.Statement, leaves []aggregator.Leaf) (proof aggregator.Groth16, err error) {
	err = t.measure("fold", s.Fold.Circuit, 1, func() error {
		proof, err = t.Executor.Fold(ctx, s, leaves)
		return err
	})
	return proof, err
}
