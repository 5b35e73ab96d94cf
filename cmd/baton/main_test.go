package main

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
)

// run plays one command line in this process.
func run(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&errs)
	status = execute(t.Context(), root)
	return status, out.String(), errs.String()
}

func TestVersionIsPrinted(t *testing.T) {
	status, stdout, _ := run(t, "version")
	assert.Zero(t, status)
	assert.Regexp(t, `^baton \S+ \(go`, stdout)
}

func TestBadUsageNamesTheCauseAndExitsTwo(t *testing.T) {
	for cause, args := range map[string][]string{"juggle": {"juggle"}, "--loud": {"version", "--loud"}} {
		status, _, stderr := run(t, args...)
		assert.Equal(t, statusBadInput, status)
		assert.Contains(t, stderr, cause)
		assert.Contains(t, stderr, "--help")
	}
}
