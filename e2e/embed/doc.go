// Package embed tests Baton inside other languages' games, and plays the
// example games in Chromium. The tests need the build tag e2e, Linux, and what
// .ci/steps/embed.sh installs. They run in a network namespace of their own.
package embed
