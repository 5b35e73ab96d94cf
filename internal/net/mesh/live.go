package mesh

// CarriesLive reports whether our live messages go to a peer: each player of a mesh, or our hub.
func (r *Roster) CarriesLive(p *Peer) bool {
	return p.Live && p.Open() && r.Feeds(p) && p.Hub == (r.Role == OnHub)
}
