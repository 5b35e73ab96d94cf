package replica

// Intercept replaces the network, and returns the configuration.
func (r *Replica) Intercept(net Network) Config {
	r.net = net
	return r.cfg
}
