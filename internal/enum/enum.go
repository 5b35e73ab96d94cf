// Package enum names the values of enumerations.
package enum

import "fmt"

// Name returns the name of a value, counting from zero, or its type and number if
// it has none.
func Name[T ~uint8](v T, names ...string) string {
	if int(v) < len(names) {
		return names[v]
	}
	return fmt.Sprintf("%T(%d)", v, uint8(v))
}
