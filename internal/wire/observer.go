package wire

// Observer is told what is coded, so that tables can be trained on it.
type Observer interface{}
