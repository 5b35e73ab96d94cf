// Package cluster tests `baton signal` processes that share rooms through a
// real NATS server, on loopback. The tests need Linux, nats-server on PATH and
// the build tag e2e.
package cluster
