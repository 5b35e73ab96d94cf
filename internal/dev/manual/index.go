package manual

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strings"
)

type set map[string]bool

// index has the names that a page may use.
type index struct {
	// public has every name of the API, in any language, and C#'s static
	// methods after their type and a dot.
	public set
	// members has what each public Go package and type declares, and embeds the types
	// from which a type takes more. Types of one name in two packages count as one.
	members map[string]set
	embeds  map[string][]string
	// foreign has the other packages that Go files import, such as time.
	foreign        set
	flags, metrics set
	// tests has each test and benchmark, after its folder and a slash.
	tests []string
}

var (
	notPublic    = regexp.MustCompile(`(^|/)(internal|cmd|e2e|examples|tools)/|_test\.go$`)
	binding      = regexp.MustCompile(`^(cmd/libbaton/baton\.h$|bindings/csharp/Baton/|bindings/js/src/)`)
	comment      = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)
	word         = regexp.MustCompile(`\w+`)
	csharpType   = regexp.MustCompile(`public .*(?:class|struct) (\w+)`)
	csharpStatic = regexp.MustCompile(`public static \w+ (\w+)\(`)
	testFunc     = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark|Fuzz|Example)\w*)\(`)
	flagCall     = regexp.MustCompile(`\.(?:Bool|Duration|Float32|Float64|Func|Int|Int64|String|Uint|Uint64|Var)(?:Slice)?(?:Var)?\((?:[^"\n]+, )?(prefix\+)?"([a-z][a-z0-9-]*)", `)
	metricName   = regexp.MustCompile(`\("(?:baton_)?(\w+)", `)
	importLine   = regexp.MustCompile(`(?m)^\t"(?:[a-z]+/)*([a-z]+)"$`)
)

func (r *Repo) index() *index {
	x := &index{public: set{}, members: map[string]set{}, embeds: map[string][]string{}, foreign: set{}, flags: set{"help": true}, metrics: set{}}
	for _, name := range r.paths {
		switch text := r.text[name]; {
		case binding.MatchString(name):
			x.addBinding(name, text)
		case path.Ext(name) == ".go" && text != "":
			x.addGo(name, text)
		}
	}
	for _, match := range metricName.FindAllStringSubmatch(r.text["internal/app/signald/metrics.go"], -1) {
		x.metrics["baton_"+match[1]] = true
	}
	return x
}

// addBinding takes words for names, which is looser than a parser would be.
func (x *index) addBinding(name, text string) {
	owner := ""
	for line := range strings.Lines(comment.ReplaceAllString(text, "")) {
		if match := csharpType.FindStringSubmatch(line); match != nil {
			owner = match[1]
		} else if match := csharpStatic.FindStringSubmatch(line); match != nil {
			x.public[owner+"."+match[1]] = true
		}
		if path.Ext(name) == ".cs" && path.Base(name) != "Enums.cs" && !strings.Contains(line, "public ") {
			continue
		}
		for _, w := range word.FindAllString(line, -1) {
			x.public[w] = true
		}
	}
}

func (x *index) addGo(name, text string) {
	if strings.HasSuffix(name, "_test.go") {
		for _, match := range testFunc.FindAllStringSubmatch(text, -1) {
			x.tests = append(x.tests, path.Join(path.Dir(name), match[1]))
		}
	}
	if strings.Contains(text, `flag"`) || strings.Contains(text, `cobra"`) {
		for _, match := range flagCall.FindAllStringSubmatch(text, -1) {
			x.flags[match[2]] = true
			if match[1] != "" { // a hub's, which baton signal has too
				x.flags["hub-"+match[2]] = true
			}
		}
	}
	if notPublic.MatchString(name) {
		return
	}
	for _, match := range importLine.FindAllStringSubmatch(text, -1) {
		x.foreign[match[1]] = true
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	if err != nil {
		return // the compiler says it better
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			if n.Recv == nil {
				x.declare(file.Name.Name, n.Name)
			} else if owner := typeName(n.Recv.List[0].Type); token.IsExported(owner) {
				x.declare(owner, n.Name)
			}
		case *ast.ValueSpec:
			x.declare(file.Name.Name, n.Names...)
		case *ast.TypeSpec:
			x.declare(file.Name.Name, n.Name)
			x.addFields(n)
		default:
			return true
		}
		return false
	})
}

func (x *index) addFields(spec *ast.TypeSpec) {
	owner := spec.Name.Name
	var fields []*ast.Field
	switch t := spec.Type.(type) {
	case *ast.StructType:
		fields = t.Fields.List
	case *ast.InterfaceType:
		fields = t.Methods.List
	}
	for _, field := range fields {
		x.declare(owner, field.Names...)
		if field.Names == nil {
			x.declare(owner, ast.NewIdent(typeName(field.Type)))
			x.embeds[owner] = append(x.embeds[owner], typeName(field.Type))
		}
	}
}

func (x *index) declare(owner string, names ...*ast.Ident) {
	if x.members[owner] == nil {
		x.members[owner] = set{}
	}
	for _, name := range names {
		x.members[owner][name.Name], x.public[name.Name] = true, true
	}
}

func typeName(e ast.Expr) string {
	switch t := e.(type) {
	case *ast.StarExpr:
		return typeName(t.X)
	case *ast.IndexExpr:
		return typeName(t.X)
	case *ast.SelectorExpr:
		return t.Sel.Name
	case *ast.Ident:
		return t.Name
	}
	return ""
}
