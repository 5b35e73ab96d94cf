package natsbus

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// e2e/cluster tests the rest against a real NATS server.

func TestEachRoomHasOneSubjectToken(t *testing.T) {
	b := Bus{prefix: "baton"}
	assert.Equal(t, "baton.room.eu~~7~", b.subject("eu..7."))
}

func TestErrorsQuoteNoPassword(t *testing.T) {
	_, err := Connect(Config{URL: "nats://ada:hush@bad host"})
	require.ErrorContains(t, err, "nats://HOST")
	assert.NotContains(t, err.Error(), "hush")
}
