package manual

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func checkout(t *testing.T) *Repo {
	r, err := Load(os.DirFS("../../.."))
	require.NoError(t, err)
	require.Greater(t, len(r.pages), 15)
	return r
}

func TestTheManualIsTrueToTheCode(t *testing.T) {
	for _, fault := range checkout(t).Check() {
		t.Error(fault)
	}
}

func TestTheManualsFrameHasTheFieldsOfARealOne(t *testing.T) {
	blocks := map[string]string{}
	for _, b := range checkout(t).page("docs/reference/scenarios.md").blocks {
		blocks[b.language] = b.text
	}
	var frames strings.Builder
	require.NoError(t, play(blocks["scenario"], &frames))
	first, _, _ := strings.Cut(frames.String(), "\n")
	values := regexp.MustCompile(`:"\w*"|true|false|-?\d[\d.e-]*|\s`)
	assert.Equal(t, values.ReplaceAllString(first, ""), values.ReplaceAllString(blocks["json"], ""), "copy a line of baton sim --frames")
}

func TestTheManualsIndexLinksToEveryPage(t *testing.T) {
	r := checkout(t)
	index := r.page("docs/README.md")
	for _, p := range r.pages {
		if name, ok := strings.CutPrefix(p.name, "docs/"); ok && p != index {
			assert.True(t, slices.ContainsFunc(index.links, func(link item) bool { return link.text == name }), "add %s to %s", name, index.name)
		}
	}
}

// Words are counted as by wc -w, with the code.
func TestTheManualsGuideIsShort(t *testing.T) {
	pages, err := filepath.Glob("../../../docs/guide/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	words := 0
	for _, name := range pages {
		words += len(strings.Fields(string(must(os.ReadFile(name)))))
	}
	assert.Less(t, words, 15_000, "move details to docs/reference")
}

func TestTheManualHasEveryPageThatTheCodeNames(t *testing.T) {
	r := checkout(t)
	named := regexp.MustCompile(`docs/[\w/-]+\.md`)
	for file, text := range r.text {
		for _, name := range named.FindAllString(text, -1) {
			assert.NotNil(t, r.page(name), "%s names %s, which is not there", file, name)
		}
	}
}

func TestTheManualShowsEveryPicture(t *testing.T) {
	r := checkout(t)
	var linked []string
	for _, p := range r.pages {
		for _, link := range p.links {
			linked = append(linked, path.Join(path.Dir(p.name), link.text))
		}
	}
	for _, name := range r.paths {
		assert.True(t, path.Dir(name) != "docs/images" || slices.Contains(linked, name), "no page shows %s: delete it", name)
	}
}
