package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

// What a terminal understands.
const (
	home       = "\x1b[H"
	clearLine  = "\x1b[K"
	clearBelow = "\x1b[J"
	ctrlC      = 3
)

// openTerminal gives each key as it is pressed, until restore is called.
func openTerminal() (keys chan byte, restore func(), err error) {
	fd := int(os.Stdin.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return nil, nil, fmt.Errorf("the game needs a terminal: %w", err)
	}
	keys = make(chan byte)
	go func() {
		for in := bufio.NewReader(os.Stdin); ; {
			key, err := in.ReadByte()
			if err != nil || key == ctrlC {
				keys <- 'q'
				return
			}
			keys <- key
		}
	}()
	return keys, func() { _ = term.Restore(fd, before) }, nil
}

// show writes a frame over the last one.
func show(text string) {
	fmt.Print(home, strings.ReplaceAll(text, "\n", clearLine+"\r\n"), clearBelow)
}
