// Package manual holds the repository's Markdown to its code. Run it with
//
//	go test ./internal/dev/manual ./cmd/baton -run Manual
//
// Every fenced block must be vouched for, by the rule for its language:
//
//	go c cpp csharp js   an excerpt of one file that CI compiles; a line of "..." skips lines
//	gdscript             the same
//	sh                   parses; its scripts, packages, tests and flags exist
//	scenario             plays, and its expectations hold
//	json                 parses
//	text                 is listed in plainText, since nothing checks it
//
// Links must resolve. In backticks, a command, a flag, a path or an exported name
// must exist. Package main of cmd/baton has the flag parser, so its own test takes
// the baton commands from [Repo.Commands].
//
// Only tests import it.
package manual
