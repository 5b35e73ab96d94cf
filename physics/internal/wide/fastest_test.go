package wide

import (
	"flag"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

var vector = flag.String("vector", "", "true or false: whether this processor should get vector code")

// Hashes cannot show this, since the Go kernels give the same.
func TestVectorCodeIsChosenWhereItCanRun(t *testing.T) {
	if *vector == "" {
		t.Skip("only .ci/background/physics.sh knows the processor")
	}
	assert.Equal(t, *vector, strconv.FormatBool(fastest != &portable))
}
