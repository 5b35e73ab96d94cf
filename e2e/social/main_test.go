//go:build e2e && linux

package social

import (
	"testing"

	"github.com/batonphys/baton/e2e/internal/process"
)

func TestMain(m *testing.M) { process.Main(m) }
