package manual

import (
	"fmt"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"
)

// notOurs has the words in backticks that look like a name or a path of ours, and are not.
var notOurs = []string{
	"AllowUnsafeBlocks", "Assets", // .NET's and Unity's
	"DOMPoint", "RTCPeerConnection", "maxRetransmits", "requestAnimationFrame", // the browser's
	"avatarAt", "tickPeriod", // helpers of the guide's snippets
	"Rand.NormFloat64",                         // Go's
	"turnCoarse", "turnStep", "vUnit", "wUnit", // the notation of docs/reference/packets.md
}

var (
	// A name may be qualified, and may have arguments or fields after it.
	nameLike = regexp.MustCompile(`^(\w+(?:(?:\(\))?\.\w+)*)(?:[({].*)?$`)
	// These are the forms of Go's and C#'s names, of JavaScript's, and of C's.
	exported = regexp.MustCompile(`^([A-Z]+[a-z]\w*|[a-z]+[A-Z]\w*|baton_\w+|BATON_\w+)$`)
	pathLike = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)+$`)
	flagLike = regexp.MustCompile(`^--([a-z][\w-]*)`)
)

func (r *Repo) checkSpan(names *index, text string) (err error) {
	if slices.Contains(notOurs, text) {
		return nil
	}
	if flag := flagLike.FindStringSubmatch(text); flag != nil && !names.flags[flag[1]] {
		err = fmt.Errorf("no program of ours has the flag %s", flag[0])
	} else if pathLike.MatchString(text) {
		err = r.checkPath(text)
	} else if name := nameLike.FindStringSubmatch(text); name != nil && !r.ends(text) {
		err = names.checkName(strings.Split(strings.ReplaceAll(name[1], "()", ""), "."))
	}
	if err != nil {
		return fmt.Errorf("%w: use the present name or, if `%s` is not Baton's, add it to notOurs in %sspans.go", err, text, self)
	}
	return nil
}

// checkPath takes a path for ours if it starts with the name of one of our folders.
func (r *Repo) checkPath(text string) error {
	if first, _, _ := strings.Cut(text, "/"); r.ends(first) && !r.ends(strings.TrimSuffix(text, "/...")) {
		return fmt.Errorf("no path in the repository ends in %s", text)
	}
	return nil
}

func (r *Repo) ends(tail string) bool {
	return slices.ContainsFunc(r.paths, func(name string) bool { return strings.HasSuffix("/"+name, "/"+path.Clean(tail)) })
}

func (x *index) checkName(parts []string) error {
	if x.foreign[parts[0]] && len(parts) > 1 {
		return nil
	}
	for i, name := range parts {
		switch {
		case i > 0 && x.members[parts[i-1]] != nil && token.IsExported(name):
			if !x.declares(parts[i-1], name) && !x.public[parts[i-1]+"."+name] {
				return fmt.Errorf("%s has no %s", parts[i-1], name)
			}
		case exported.MatchString(name) && !x.public[name] && !x.isTest(name) && !x.isSetting(name):
			return fmt.Errorf("%s is not in the public API of Go, C, C# or JavaScript", name)
		}
	}
	return nil
}

func (x *index) declares(owner, name string) bool {
	return x.members[owner][name] || slices.ContainsFunc(x.embeds[owner], func(inner string) bool { return inner != owner && x.declares(inner, name) })
}

func (x *index) isTest(name string) bool {
	return slices.ContainsFunc(x.tests, func(test string) bool { return path.Base(test) == name })
}

// isSetting knows a flag's twin in the environment, and a metric of the server's.
func (x *index) isSetting(name string) bool {
	flag, ok := strings.CutPrefix(name, "BATON_")
	return ok && x.flags[strings.ReplaceAll(strings.ToLower(flag), "_", "-")] || x.metrics[name]
}
