// Package godot tests the Godot addon in Godot itself. The programs that it runs are in project.
// .ci/steps/godot.sh installs what they need, and passes its arguments on to go test.
package godot
