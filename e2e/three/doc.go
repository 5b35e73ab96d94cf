// Package three follows docs/reference/three.md in an empty folder, with the packed tarball and Vite, and plays
// the result in Chromium. Its test has the build tag e2e.
package three
