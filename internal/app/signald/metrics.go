package signald

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

func (d *Daemon) metrics() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(prometheus.CollectorFunc(d.collect),
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.Handle("GET /healthz", d.rooms)
	return mux
}

// collect reads snapshots, so the packages that it measures need no Prometheus.
func (d *Daemon) collect(out chan<- prometheus.Metric) {
	gauge := func(name, help string, value int) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("baton_"+name, help, nil, nil), prometheus.GaugeValue, float64(value))
	}
	counter := func(name, help string, value uint64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc("baton_"+name, help, nil, nil), prometheus.CounterValue, float64(value))
	}

	rooms := d.rooms.Stats()
	gauge("signal_connections", "Open WebSockets.", rooms.Connections)
	gauge("signal_rooms", "Rooms with a peer on this server.", rooms.Rooms)
	gauge("signal_listed_rooms", "Public rooms with a peer on this server.", rooms.Listed)
	counter("signal_joins_total", "Peers admitted, reconnections included.", rooms.Joins)
	counter("signal_messages_total", "Signals passed from one peer to another.", rooms.Signals)
	refusals := prometheus.NewDesc("baton_signal_refusals_total", "Connections refused or ended, by cause.", []string{"code"}, nil)
	for code, count := range rooms.Refusals {
		out <- prometheus.MustNewConstMetric(refusals, prometheus.CounterValue, float64(count), code)
	}
	counter("signal_fetch_errors_total", "Requests for hosted TURN credentials that failed.", rooms.FetchErrors)
	if d.hub != nil {
		hubs := d.hub.Stats()
		gauge("hub_rooms", "Rooms that this hub serves.", hubs.Serving)
		gauge("hub_standby_rooms", "Rooms that it holds a copy of.", hubs.Standby)
		gauge("hub_players", "Players in the rooms that it serves.", hubs.Players)
		gauge("hub_objects", "Objects in them.", hubs.Objects)
		counter("hub_sent_bytes_total", "Bytes sent, on the wire.", hubs.BytesSent)
		counter("hub_received_bytes_total", "Bytes received, on the wire.", hubs.BytesReceived)
		counter("hub_damaged_total", "Packets that could not be read.", hubs.Damaged)
		counter("hub_refused_total", "What a player could not have written, or sent over a limit.", hubs.Refused)
		busy := prometheus.NewDesc("baton_hub_busy_seconds_total", "Time spent in rooms' ticks.", nil, nil)
		out <- prometheus.MustNewConstMetric(busy, prometheus.CounterValue, hubs.Busy.Seconds())
	}
	if d.bus != nil {
		connected := 0
		if d.bus.Connected() {
			connected = 1
		}
		gauge("bus_connected", "1 while NATS can be reached.", connected)
		counter("bus_errors_total", "Messages that could not be sent to or read from NATS.", rooms.BusErrors)
		counter("bus_dropped_total", "Messages from NATS that this server was too slow to take.", d.bus.Dropped())
	}
	if d.relay != nil {
		relay := d.relay.Stats()
		gauge("relay_allocations", "Open TURN allocations.", relay.Allocations)
		counter("relay_bytes_total", "Bytes relayed to and from peers.", relay.Bytes)
		counter("relay_dropped_packets_total", "Packets that were unreadable, over the rate, or for this machine's other ports.", relay.Dropped)
		counter("relay_denied_total", "Requests to relay to a forbidden address.", relay.Denied)
		counter("relay_refused_total", "Allocations and connections over a quota.", relay.Refused)
	}
}
