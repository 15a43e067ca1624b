package server

import (
	"net/http"
	"strconv"

	"github.com/felixge/httpsnoop"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/turnfold/turnfold/client/httpapi"
	"github.com/turnfold/turnfold/server/internal/jobs"
	"github.com/turnfold/turnfold/storage"
)

// Each bucket of a histogram of times is bucketFactor times the one before.
const (
	bucketFactor        = 4
	firstRequestSeconds = 0.001
	requestBuckets      = 8
	firstProvingSeconds = 0.004
	provingBuckets      = 9
)

// metrics are what the server shows to Prometheus. No label's value comes from a request,
// so the number of series is bounded.
type metrics struct {
	factory promauto.Factory
	page    http.Handler

	requests, verifications, proofs *prometheus.CounterVec
	requestTime, provingTime        *prometheus.HistogramVec
	liveMetrics
}

func newMetrics(store *storage.Store) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector())
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m := &metrics{factory: promauto.With(registry), page: promhttp.HandlerFor(registry, promhttp.HandlerOpts{})}

	m.requests = m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: "turnfold_http_requests_total",
		Help: "Requests answered.",
	}, []string{"route", "status"})
	m.requestTime = m.factory.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "turnfold_http_request_seconds",
		Help:    "Time to answer a request.",
		Buckets: prometheus.ExponentialBuckets(firstRequestSeconds, bucketFactor, requestBuckets),
	}, []string{"route"})
	m.verifications = m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: "turnfold_verifications_total",
		Help: "Uploaded matches, by outcome: counted, duplicate or the code of a refusal.",
	}, []string{"outcome"})
	m.verifications.WithLabelValues("counted") // This shows the series at 0 before any upload.
	m.proofs = m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: "turnfold_proofs_total",
		Help: "Groth16 proofs made.",
	}, []string{"circuit"})
	m.provingTime = m.factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "turnfold_proving_seconds",
		Help: "Time to prove: a batch of leaves, a fold, a lift or a join, with any loading of keys, " +
			"and each stage of a proof made here.",
		Buckets: prometheus.ExponentialBuckets(firstProvingSeconds, bucketFactor, provingBuckets),
	}, []string{"stage", "circuit"})
	m.watchStore(store)
	m.countLivePlay()
	return m
}

func (m *metrics) watchStore(store *storage.Store) {
	m.gauge("turnfold_store_writable", "1 unless the disk is full or the store has failed.", func() float64 {
		if store.Writable() != nil {
			return 0
		}
		return 1
	})
	m.gauge("turnfold_pebble_disk_bytes", "Size of the store.", func() float64 {
		return float64(store.Metrics().DiskSpaceUsage())
	})
	m.gauge("turnfold_pebble_memtable_bytes", "Memory for writes not yet flushed.", func() float64 {
		return float64(store.Metrics().MemTable.Size)
	})
	m.gauge("turnfold_pebble_read_amplification", "Tables that a read may visit.", func() float64 {
		return float64(store.Metrics().ReadAmp())
	})
	m.gauge("turnfold_pebble_compaction_debt_bytes", "Bytes still to compact.", func() float64 {
		return float64(store.Metrics().Compact.EstimatedDebt)
	})
	m.counter("turnfold_pebble_compactions_total", "Compactions finished.", func() float64 {
		return float64(store.Metrics().Compact.Count)
	})
	m.counter("turnfold_pebble_flushes_total", "Memtables flushed.", func() float64 {
		return float64(store.Metrics().Flush.Count)
	})
}

func (m *metrics) watchQueue(queue *jobs.Queue) {
	m.gauge("turnfold_queue_jobs", "Jobs with work to do.", func() float64 {
		waiting, _ := queue.Depth()
		return float64(waiting)
	})
	m.gauge("turnfold_queue_depth", "Proofs that jobs are owed.", func() float64 {
		_, proofs := queue.Depth()
		return float64(proofs)
	})
}

func (m *metrics) gauge(name, help string, read func() float64) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
}

func (m *metrics) counter(name, help string, read func() float64) {
	m.factory.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, read)
}

func (m *metrics) serve(w http.ResponseWriter, r *http.Request) error {
	m.page.ServeHTTP(w, r)
	return nil
}

// answered counts a request.
func (m *metrics) answered(route string, seen httpsnoop.Metrics) {
	m.requests.WithLabelValues(route, strconv.Itoa(seen.Code)).Inc()
	m.requestTime.WithLabelValues(route).Observe(seen.Duration.Seconds())
}

// judged counts the matches of an upload, or the upload itself if it was refused whole.
func (m *metrics) judged(receipt httpapi.Receipt, err error) {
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
