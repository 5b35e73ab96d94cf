package predict

import "encoding/binary"

// IgnoreCooldowns makes m a client that has been tampered with.
func IgnoreCooldowns(m *Match) { m.cooldowns = nil }

// SendRaw sends everyone any bytes, after a true fingerprint.
func SendRaw(m *Match, topic byte, data []byte) {
	m.packet = append(binary.LittleEndian.AppendUint32(nil, m.fingerprint), data...)
	m.send(0, [...]string{topicInputs, topicState, topicStand, topicVote}[topic%4])
}
