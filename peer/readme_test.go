package peer_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualsCodeIsTakenFromTheExamples(t *testing.T) {
	squeezed := func(path string) string { return strings.Join(strings.Fields(string(ok(os.ReadFile(path)))), " ") }
	examples := squeezed("example_test.go") + squeezed("example_engine_test.go")
	for _, page := range []string{"../README.md", "../docs/objects.md", "../docs/sharing.md", "../docs/saves.md"} {
		snippets := regexp.MustCompile("```go (.*?) ```").FindAllStringSubmatch(squeezed(page), -1)
		require.NotEmpty(t, snippets, page)
		for _, snippet := range snippets {
			assert.True(t, strings.Contains(examples, snippet[1]), "%s: %s", page, snippet[1])
		}
	}
}
