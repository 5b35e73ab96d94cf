// Tables writes the C tables by which the Godot extension knows every struct, constant and
// function of some headers. So what is added to bindings/manifest.txt reaches GDScript by itself.
//
//	go run ./bindings/godot/tables HEADER... >tables.c
package main

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
)

var (
	comment  = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*`)
	alias    = regexp.MustCompile(`typedef (\w+) (\w+);`)
	record   = regexp.MustCompile(`typedef struct (\w+) \{([^}]*)\}`)
	constant = regexp.MustCompile(`BATON_(\w+) =`)
	function = regexp.MustCompile(`BatonResult (baton_\w+)\(([^)]*)\);`)
	declared = regexp.MustCompile(`^(const )?(?:struct )?(\w+) (\*?)(\w.*)$`)
)

// kinds has the types that are no dictionary in GDScript.
var kinds = map[string]string{
	"bool": "BOOL", "float": "REAL", "double": "REAL", "char": "UNSIGNED", "size_t": "UNSIGNED", "int32_t": "SIGNED", "int64_t": "SIGNED",
	"uint8_t": "UNSIGNED", "uint16_t": "UNSIGNED", "uint32_t": "UNSIGNED", "uint64_t": "UNSIGNED",
	"BatonVec3": "VECTOR", "BatonQuat": "QUATERNION", "BatonPose": "POSE", "BatonObjectId": "OBJECT_ID", "BatonBytes": "BYTES",
}

// slot is a field or a parameter.
type slot struct {
	name, of          string
	pointer, constant bool
}

func main() {
	log.SetFlags(0)
	var headers strings.Builder
	for _, path := range os.Args[1:] {
		text, err := os.ReadFile(path)
		if err != nil {
			log.Fatal(err)
		}
		headers.WriteString(comment.ReplaceAllString(string(text), ""))
	}
	text := headers.String()
	fmt.Println("#include \"codec.h\"\n#include \"tables.h\"")
	writeTypes(text)
	writeCalls(function.FindAllStringSubmatch(text, -1))
	fmt.Println("const Constant constants[] = {")
	for _, m := range constant.FindAllStringSubmatch(text, -1) {
		fmt.Printf("  {%q, BATON_%[1]s},\n", m[1])
	}
	fmt.Println("  {0}};")
}

func writeTypes(text string) {
	for _, m := range alias.FindAllStringSubmatch(text, -1) {
		kinds[m[2]] = kinds[m[1]]
	}
	records := slices.DeleteFunc(record.FindAllStringSubmatch(text, -1), func(m []string) bool { return kinds[m[1]] != "" })
	for name, kind := range kinds {
		fmt.Printf("const Type type_%s = {%[2]s, sizeof(%[1]s), 0};\n", name, kind)
	}
	for _, m := range records {
		fmt.Printf("extern const Type type_%s;\n", m[1])
	}
	for _, m := range records {
		fields := slots(m[2], ";")
		fmt.Printf("static Slot fields_%s[] = {\n", m[1])
		for i := 0; i < len(fields); i++ {
			f, count := fields[i], "0"
			form := formOf(fields[i:])
			if form == "LIST" {
				i++
				count = fmt.Sprintf("offsetof(%s, %s)", m[1], fields[i].name)
			}
			fmt.Printf("  {%q, &type_%s, %s, offsetof(%s, %[1]s), %[5]s},\n", f.name, f.of, form, m[1], count)
		}
		fmt.Printf("  {0}};\nconst Type type_%s = {STRUCT, sizeof(%[1]s), fields_%[1]s};\n", m[1])
	}
	fmt.Println("const Type *const structs[] = {")
	for _, m := range records {
		fmt.Printf("  &type_%s,\n", m[1])
	}
	fmt.Println("  0};")
}

// writeCalls gives each function a twin that takes the addresses of its arguments.
func writeCalls(functions [][]string) {
	for _, m := range functions {
		params := slots(m[2], ",")
		var arguments []string
		for i, p := range params {
			of := p.of
			if p.pointer {
				of = "void *"
			}
			arguments = append(arguments, fmt.Sprintf("*(%s *)at[%d]", of, i))
		}
		fmt.Printf("static BatonResult call_%s(void **at) { return %[1]s(%s); }\n", m[1], strings.Join(arguments, ", "))
		fmt.Printf("_Static_assert(%d <= MOST_PARAMETERS, %q);\nstatic const Slot parameters_%[2]s[] = {\n", len(params), m[1])
		for i := 0; i < len(params); {
			form := formOf(params[i:])
			if form == "RESULT" && slices.ContainsFunc(params[:i], func(p slot) bool { return p.name == "count" }) {
				form = "RESULT_EACH"
			}
			fmt.Printf("  {%q, &type_%s, %s, %d, %d},\n", params[i].name, params[i].of, form, i, i+1)
			i += 1 + map[string]int{"LIST": 1, "RESULT_LIST": 2}[form]
		}
		fmt.Println("  {0}};")
	}
	fmt.Println("const Call calls[] = {")
	for _, m := range functions {
		fmt.Printf("  {%q, call_%[1]s, parameters_%[1]s},\n", m[1])
	}
	fmt.Println("  {0}};")
}

// formOf says how the first slot is passed, which those after it may tell.
func formOf(s []slot) string {
	sized := len(s) > 1 && s[1].of == "size_t" && !s[1].pointer
	switch {
	case !s[0].pointer:
		return "VALUE"
	case !s[0].constant && sized:
		return "RESULT_LIST"
	case !s[0].constant:
		return "RESULT"
	case sized:
		return "LIST"
	case s[0].of == "char":
		return "TEXT"
	}
	return "POINTER"
}

func slots(text, separator string) (all []slot) {
	for one := range strings.SplitSeq(text, separator) {
		if one = strings.Join(strings.Fields(one), " "); one == "" || strings.Contains(one, " reserved") {
			continue
		}
		m := declared.FindStringSubmatch(one)
		if m == nil {
			log.Fatalf("cannot read the declaration %q", one)
		}
		for name := range strings.SplitSeq(m[4], ", ") {
			all = append(all, slot{name: name, of: m[2], pointer: m[3] != "", constant: m[1] != ""})
		}
	}
	return all
}
