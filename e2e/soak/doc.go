// Package soak has eight processes play and talk over WebRTC under loss, on a mesh
// and through a hub, while players come, leave and are killed. Those that stay, and
// the server, must not grow, and the room must agree at the end. It needs Linux and
// the build tag e2e:
//
//	go test -tags e2e -count 1 -v -timeout 40m ./e2e/soak -run Hub -duration 20m
//
// The other is -run Mesh. With -artifacts it keeps profiles of the heap and of the goroutines.
package soak
