// Package rtctest puts a network of chosen quality beneath real WebRTC: on
// loopback sockets for the demo, or in memory, with its own signaling server,
// for tests inside testing/synctest.
//
//	network, err := rtctest.NewLoopback()
//	defer network.Close()
//	network.Set(rtctest.Conditions{Delay: 50 * time.Millisecond, Loss: 0.05})
//	session, err := peer.Join(network.NewHost().Context(ctx), url, peer.Config{})
//
// It imports internal/net/rtc and signaling, and no test library.
package rtctest
