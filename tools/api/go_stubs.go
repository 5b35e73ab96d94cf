package main

import (
	"fmt"
	"go/constant"
	"go/format"
	"go/types"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

// stubs is the source of what users can reach in each package, by import path.
type stubs map[string]*stub

type stub struct {
	name         string
	imports      map[string]bool
	declarations map[string]string // by name
}

func (all stubs) archive() (*txtar.Archive, error) {
	archive := &txtar.Archive{Comment: []byte("Written by scripts/api -record.\n\n")}
	for _, path := range slices.Sorted(maps.Keys(all)) {
		s := all[path]
		source := "package " + s.name + "\n\n"
		for _, imported := range slices.Sorted(maps.Keys(s.imports)) {
			source += fmt.Sprintf("import %q\n", imported)
		}
		for _, name := range slices.Sorted(maps.Keys(s.declarations)) {
			source += s.declarations[name] + "\n"
		}
		formatted, err := format.Source([]byte(source))
		if err != nil {
			return nil, fmt.Errorf("describing %s: %w", path, err)
		}
		archive.Files = append(archive.Files, txtar.File{Name: strings.TrimPrefix(path, module+"/") + "/api.go", Data: append(formatted, '\n')})
	}
	return archive, nil
}

// declare adds an object of this module, and every type that it leads to.
func (all stubs) declare(object types.Object) {
	pkg, name := object.Pkg(), object.Name()
	if pkg == nil || !strings.HasPrefix(pkg.Path(), module+"/") {
		return
	}
	if all[pkg.Path()] == nil {
		all[pkg.Path()] = &stub{pkg.Name(), map[string]bool{}, map[string]string{}}
	}
	w := writer{all, pkg}
	declarations := all[pkg.Path()].declarations
	if _, begun := declarations[name]; begun {
		return
	}
	declarations[name] = ""
	switch o := object.(type) {
	case *types.Const:
		declarations[name] = w.constant(o)
	case *types.Var:
		declarations[name] = "var " + name + " " + w.spell(o.Type())
	case *types.Func:
		declarations[name] = w.function("", o)
	case *types.TypeName:
		declarations[name] = w.typeAndMethods(o)
	}
}

// writer writes declarations of one package.
type writer struct {
	all stubs
	pkg *types.Package
}

func (w writer) constant(c *types.Const) string {
	value := c.Val().ExactString()
	if c.Val().Kind() == constant.Float {
		value = constant.Num(c.Val()).ExactString() + ".0 / " + constant.Denom(c.Val()).ExactString()
	}
	if basic, ok := c.Type().(*types.Basic); ok && basic.Info()&types.IsUntyped != 0 {
		return fmt.Sprintf("const %s = %s", c.Name(), value)
	}
	return fmt.Sprintf("const %s %s = %s", c.Name(), w.spell(c.Type()), value)
}

func (w writer) function(receiver string, f *types.Func) string {
	source := "func " + receiver + f.Name() + strings.TrimPrefix(w.spell(f.Type()), "func")
	if f.Signature().TypeParams().Len()+f.Signature().RecvTypeParams().Len() > 0 {
		source += " { panic(0) }" // generic code must have a body
	}
	return source
}

func (w writer) typeAndMethods(name *types.TypeName) string {
	if alias, ok := name.Type().(*types.Alias); ok {
		return "type " + w.spell(alias) + " = " + w.spell(alias.Rhs())
	}
	named := name.Type().(*types.Named)
	for parameter := range named.TypeParams().TypeParams() {
		w.follow(parameter.Constraint())
	}
	lines := []string{"type " + w.spell(named) + " " + w.shown(named.Underlying())}
	for method := range named.Methods() {
		if method.Exported() {
			lines = append(lines, w.function("("+w.spell(method.Signature().Recv().Type())+") ", method))
		}
	}
	slices.Sort(lines[1:])
	return "\n" + strings.Join(lines, "\n") + "\n"
}

// shown spells a type without its hidden fields. One blank field stands for
// them, since they decide whether a struct can be compared.
func (w writer) shown(t types.Type) string {
	s, ok := t.(*types.Struct)
	if !ok {
		return w.spell(t)
	}
	fields, hidden := "", ""
	for i := range s.NumFields() {
		f, tag := s.Field(i), ""
		if s.Tag(i) != "" {
			tag = " " + strconv.Quote(s.Tag(i))
		}
		switch {
		case f.Embedded() && (f.Exported() || promotes(f.Type())):
			fields += w.spell(f.Type()) + tag + "\n"
		case f.Exported():
			fields += f.Name() + " " + w.spell(f.Type()) + tag + "\n"
		case !types.Comparable(f.Type()):
			hidden = "_ [0]func()\n"
		case hidden == "":
			hidden = "_ struct{}\n"
		}
	}
	return "struct {\n" + fields + hidden + "}"
}

// promotes reports whether embedding a type adds to a struct's exported names.
func promotes(t types.Type) bool {
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if s, ok := t.Underlying().(*types.Struct); ok {
		for f := range s.Fields() {
			if f.Exported() || f.Embedded() && promotes(f.Type()) {
				return true
			}
		}
	}
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for method := range types.NewMethodSet(t).Methods() {
		if method.Obj().Exported() {
			return true
		}
	}
	return false
}

// spell returns a type as source, and sees to it that what it names is declared.
func (w writer) spell(t types.Type) string {
	w.follow(t)
	return types.TypeString(t, func(p *types.Package) string {
		if p.Path() == w.pkg.Path() {
			return ""
		}
		w.all[w.pkg.Path()].imports[p.Path()] = true
		return p.Name()
	})
}

func (w writer) follow(t types.Type) {
	switch t := t.(type) {
	case interface { // a named type or an alias
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		w.all.declare(t.Obj())
		for argument := range t.TypeArgs().Types() {
			w.follow(argument)
		}
	case *types.Map:
		w.follow(t.Key())
		w.follow(t.Elem())
	case interface{ Elem() types.Type }:
		w.follow(t.Elem())
	case *types.Struct:
		for f := range t.Fields() {
			w.follow(f.Type())
		}
	case *types.Signature:
		for parameter := range t.TypeParams().TypeParams() {
			w.follow(parameter.Constraint())
		}
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			w.follow(v.Type())
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			w.follow(method.Type())
		}
		for embedded := range t.EmbeddedTypes() {
			w.follow(embedded)
		}
	case *types.Union:
		for term := range t.Terms() {
			w.follow(term.Type())
		}
	}
}
