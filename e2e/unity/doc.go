// Package unity checks all that Unity needs of Baton and that can be checked without it: Boehm's
// collector, Mono, the package's layout, and names that clash. .ci/steps/unity.sh runs it.
package unity
