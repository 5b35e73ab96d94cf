// Package stream is one link's flow of records. A [Sender] chooses what goes in
// each packet and codes it against what the other end has acknowledged; a
// [Receiver] decodes packets in whatever order they come. From a hub, a [Bundle] puts
// many players' lanes in each packet, and an [Unbundler] parts them again.
//
// It may import proto, wire, authority and geom.
package stream
