// Package nat tests peers behind real NATs and firewalls, in network namespaces
// that have no way out to the machine's own networks. The tests need Linux,
// root, iproute2, nftables and coturn, and the build tag e2e.
package nat
