// Command gen writes package wide's kernels twice from one description: as Go,
// and as AVX2 assembly. Both do the same operations in the same order, which is
// why they give the same bits.
//
// It is a module of its own, so that games do not depend on avo.
package main

import (
	"log"
	"os"
)

var kernels = []struct {
	name  string
	build func(*graph)
}{
	{"prepare", prepare},
	{"warm", warm},
	{"push", push},
	{"relax", relax},
	{"finish", finish},
}

func main() {
	portable, err := writeGo()
	if err != nil {
		log.Fatal(err)
	}
	assembly, stubs, err := writeAVX2()
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range map[string][]byte{"kernels.go": portable, "kernels_amd64.s": assembly, "kernels_amd64.go": stubs} {
		if err := os.WriteFile("../"+name, text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
