package main

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

var buildCommand = sync.OnceValues(func() (string, error) {
	path := filepath.Join(scratch, "baton")
	_, err := output("go", "build", "-o", path, "./cmd/baton")
	return path, err
})

var (
	subcommandLine = regexp.MustCompile(`(?m)^  (\S+) `)
	flagLine       = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S+)?(?:  .*?)??( \(default [^()]*\))?$`)
)

// describeCommand lists the subcommands, their flags and their defaults, as the help gives them.
func describeCommand() (string, error) {
	baton, err := buildCommand()
	if err != nil {
		return "", err
	}
	var lines []string
	for pending := []string{""}; len(pending) > 0; pending = pending[1:] {
		// A default may follow the number of processors.
		help, err := output(append([]string{"env", "-i", "GOMAXPROCS=1", baton}, strings.Fields(pending[0]+" --help")...)...)
		if err != nil {
			return "", err
		}
		name := "baton" + pending[0]
		lines = append(lines, name)
		for _, match := range subcommandLine.FindAllStringSubmatch(paragraph(help, "Available Commands:"), -1) {
			pending = append(pending, pending[0]+" "+match[1])
		}
		for _, match := range flagLine.FindAllStringSubmatch(paragraph(help, "Flags:"), -1) {
			short, long, value, byDefault := match[1], match[2], match[3], match[4]
			if value != "" {
				value = " VALUE"
			}
			lines = append(lines, name+" "+long+value+byDefault)
			if short != "" {
				lines = append(lines, name+" "+short+" is "+long)
			}
		}
	}
	return sorted(lines), nil
}

func paragraph(help, title string) string {
	_, text, _ := strings.Cut(help, "\n"+title+"\n")
	text, _, _ = strings.Cut(text, "\n\n")
	return text
}
