package manual

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// self is this package, whose fixtures are evidence of nothing.
const self = "internal/dev/manual/"

// Repo is a checkout, and the pages in it.
type Repo struct {
	// paths has every file and folder, and text the files that the checks read.
	paths []string
	text  map[string]string
	split map[string][]string // text, as lines
	pages []*page
}

// Place is a line of a page.
type Place struct {
	Page string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.Page, p.Line) }

// Load reads a checkout, without what building and editors leave in it.
func Load(root fs.FS) (*Repo, error) {
	r := &Repo{text: map[string]string{}, split: map[string][]string{}}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".") && name != "." && name != ".ci"
		if entry.IsDir() && (hidden || slices.Contains([]string{"node_modules", "dist", "bin", "obj"}, entry.Name())) {
			return fs.SkipDir
		}
		r.paths = append(r.paths, name)
		if entry.IsDir() || !slices.Contains([]string{".md", ".go", ".h", ".c", ".cpp", ".cs", ".gd", ".js", ".ts"}, path.Ext(name)) {
			return nil
		}
		data, err := fs.ReadFile(root, name)
		if path.Ext(name) == ".md" {
			r.pages = append(r.pages, parsePage(name, data))
		} else if !strings.HasPrefix(name, self) {
			r.text[name] = string(data)
		}
		return err
	})
	return r, err
}

func (r *Repo) has(name string) bool { return slices.Contains(r.paths, path.Clean(name)) }

func (r *Repo) page(name string) *page {
	if i := slices.IndexFunc(r.pages, func(p *page) bool { return p.name == name }); i >= 0 {
		return r.pages[i]
	}
	return nil
}

// files returns the sources with an extension, in order.
func (r *Repo) files(ext string) []string {
	return slices.DeleteFunc(slices.Clone(r.paths), func(name string) bool { return path.Ext(name) != ext || r.text[name] == "" })
}

// Check returns a sentence for each fault, which says where it is and what to do.
func (r *Repo) Check() (faults []string) {
	note := func(at Place, err error) {
		if err != nil {
			faults = append(faults, fmt.Sprintf("%v: %v", at, err))
		}
	}
	names := r.index()
	for _, p := range r.pages {
		for _, b := range p.blocks {
			note(b.Place, r.checkBlock(b))
		}
		for _, link := range p.links {
			note(link.Place, r.checkLink(link))
		}
		for _, span := range p.spans {
			note(span.Place, r.checkSpan(names, span.text))
		}
	}
	for _, c := range r.Commands() {
		note(c.Place, r.checkCommand(names, c))
	}
	return faults
}
