// Package natsbus lets any number of signaling servers share rooms through
// NATS, so that a load balancer may send each peer to any of them. It uses core
// NATS and stores nothing there. Only programs that import it link NATS.
//
// Of Baton it imports signaling alone.
package natsbus
