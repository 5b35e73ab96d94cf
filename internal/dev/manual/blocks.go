package manual

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/batonphys/baton/internal/dev/scenario"
)

// plainText lists the blocks that are not code, by their page and first word.
var plainText = []string{
	"docs/architecture.md cmd,",        // the imports, which .golangci.yml holds
	"docs/architecture.md Tick",        // the order of internal/replica/tick.go
	"docs/architecture.md Room,",       // the layers of peer/calls.go
	"docs/guide/tutorial.md Code",      // the game's screen
	"docs/reference/protocol.md Claim", // notation
}

func (r *Repo) checkBlock(b item) error {
	if language, ok := languages[b.language]; ok {
		return r.checkExcerpt(language, b.text)
	}
	switch b.language {
	case "sh":
		_, err := parseShell(b)
		return err
	case "scenario":
		return play(b.text, nil)
	case "json":
		return json.Unmarshal([]byte(b.text), new(any))
	case "text":
		first, _, _ := strings.Cut(strings.Join(strings.Fields(b.text), " "), " ")
		if entry := b.Page + " " + first; !slices.Contains(plainText, entry) {
			return fmt.Errorf("nothing checks plain text: if this is not code, add %q to plainText in %sblocks.go", entry, self)
		}
		return nil
	}
	return fmt.Errorf("nothing vouches for a block marked %q: fence it as one of the languages in %sdoc.go", b.language, self)
}

func play(text string, frames io.Writer) error {
	story, err := scenario.Parse("the block", []byte(text))
	if err != nil {
		return err
	}
	result, err := story.Play(context.Background(), scenario.Options{Seed: story.Seed, Frames: frames})
	switch {
	case err != nil:
		return err
	case len(result.Failures) > 0:
		return fmt.Errorf("the scenario does not hold: %v", result.Failures[0])
	case result.Expectations == 0:
		return errors.New("the scenario expects nothing: add a line that says what should happen")
	}
	return nil
}
