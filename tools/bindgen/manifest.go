package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// line is an entry of the manifest, a line of an entry's body, or text for the header.
type line struct {
	Header  string // what baton.h has in its place
	Options map[string]string
	number  int
	keyword string   // of an entry
	text    string   // without the keyword, the options and the comment
	above   []string // the comment before it
	beside  string   // the comment that ends it, after a tab
	body    []item   // of an entry
}

// item is one name on a line: name, name?, name[count] or name = value.
type item struct {
	*line
	Name, Count, Value string
	Optional, List     bool
}

var (
	keywords = []string{"handle", "id", "struct", "enum", "flags", "constants", "errors", "call", "c", "js"}
	options  = []string{"takes", "rows", "c", "own", "out", "spin", "js", "name", "flip", "csharp"}
	itemForm = regexp.MustCompile(`^\s*([a-z][a-z\d]*(?:_[a-z\d]+)*)(\?)?(\[(\w*)\])?(?: = (-?\d+))?$`)
	marks    = regexp.MustCompile(`(?m)^\s*(/\*|\* )|\*/`)
)

func parse(manifest string) (lines []*line) {
	var comment []string
	for i, raw := range strings.Split(strings.TrimSpace(manifest), "\n") {
		l := &line{Header: raw + "\n", Options: map[string]string{}, number: i + 1, above: comment}
		inBody := strings.HasPrefix(raw, "  ") && lines[len(lines)-1].keyword != ""
		switch first, rest, _ := strings.Cut(raw, " "); {
		case first == "//":
			continue
		case marks.MatchString(raw[:min(len(raw), 5)]):
			comment = append(comment, raw)
		case inBody:
			entry := lines[len(lines)-1]
			entry.body, comment = append(entry.body, l.items(l.read(raw))...), nil
		case slices.Contains(keywords, first):
			text, members, _ := strings.Cut(l.read(rest), ":")
			l.Header, l.keyword, l.text, comment = "", first, text, nil
			l.body = (&line{number: l.number}).items(members)
		default:
			comment = nil
		}
		if !inBody {
			lines = append(lines, l)
		}
	}
	return lines
}

// read takes the comment and the options off a line's text.
func (l *line) read(text string) string {
	if at := strings.Index(text, "/*"); at >= 0 {
		text, l.beside = text[:at], "\t"+text[at:]
	}
	parts := strings.Split(text, "+")
	for _, option := range parts[1:] {
		name, value, _ := strings.Cut(strings.TrimSpace(option), "=")
		l.require(slices.Contains(options, name), "there is no option +%s", name)
		l.Options[name] = value
	}
	return strings.TrimSpace(parts[0])
}

func (l *line) items(text string) (items []item) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		parts := itemForm.FindStringSubmatch(word)
		l.require(parts != nil, "%q is not like name, name?, name[count] or name = 1", word)
		items = append(items, item{line: l, Name: parts[1], Optional: parts[2] != "", List: parts[3] != "", Count: parts[4], Value: parts[5]})
	}
	return items
}

func (l *line) require(holds bool, format string, args ...any) {
	if !holds {
		panic(fmt.Sprintf("%s:%d: %s", manifestPath, l.number, fmt.Sprintf(format, args...)))
	}
}

// Is reports whether it is an entry with one of some keywords.
func (l *line) Is(keywords ...string) bool { return slices.Contains(keywords, l.keyword) }

func (l *line) Has(option string) bool {
	_, ok := l.Options[option]
	return ok
}

// cName matches a name of baton.h's, and what is left of it in C#.
var cName = regexp.MustCompile("\\b(?:baton_|Baton|BATON_EVENT_|BATON_ERR_)(\\w+)|`(\\w+)`")

// Summary is its comments as one line of XML, with C#'s names.
func (l *line) Summary() string {
	words := strings.Fields(marks.ReplaceAllString(strings.Join(l.above, "\n")+"\n"+l.beside, ""))
	text := cName.ReplaceAllStringFunc(strings.Join(words, " "), func(whole string) string {
		name := cName.ReplaceAllString(whole, "$1$2")
		if name == strings.ToUpper(name) {
			name = strings.ToLower(name)
		}
		return pascal(name)
	})
	return strings.NewReplacer("&", "&amp;", "<", "&lt;").Replace(text)
}
