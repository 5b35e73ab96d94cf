package authority

// Heir returns the live peer that adopts an object whose owner is missing, or
// zero if live is empty. The order of live does not matter, and objects are
// shared out evenly.
func Heir(object ObjectID, live []PeerID) PeerID {
	var heir PeerID
	var best uint64
	seed := mix(mix(uint64(object.Spawner)) ^ object.Counter)
	for _, peer := range live {
		// mix is a bijection, so two peers never tie.
		if score := mix(seed ^ uint64(peer)); heir == 0 || score > best {
			heir, best = peer, score
		}
	}
	return heir
}

// mix is the finaliser of SplitMix64.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
