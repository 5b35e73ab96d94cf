//go:build e2e && linux

package social

import (
	"testing"

	"github.com/batonphys/baton/e2e/internal/process"
	"github.com/batonphys/baton/e2e/internal/site"
)

func TestMain(m *testing.M) {
	site.Enter()
	process.Main(m)
}
