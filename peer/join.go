package peer

// Network says how Join reaches the room. The zero value works.
type Network struct{}
