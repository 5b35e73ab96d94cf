// Package install checks what a user gets. With the build tag e2e, it runs the
// commands of docs/guide/install.md outside the checkout and plays the games that they
// build; .ci/steps/install.sh installs what that needs. Without the tag it
// checks only what a game links.
package install
