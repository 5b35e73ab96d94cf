package replay

// Records reports whether a recording can hold a call.
func Records(call string) bool { return calls[call] != nil }
