// Command _asm writes the vector kernels. Run it with go generate.
//
// A kernel works on several field elements at once, one in each 64-bit lane. An
// element is cut into limbs, and a vector register holds the same limb of them all.
//
// The functions here do no arithmetic: they emit the instructions that do. The
// formulas are in curve.go, extension.go and butterfly.go, and know no instruction
// set. They are written over the operations in field.go, which each target supplies
// in the files that bear its name. README.md derives the bounds that keep them exact.
//
// narrow.go stands apart. It writes only field products, as Go, for WebAssembly.
package main

import (
	"bytes"
	"embed"
	"flag"
	"log"
	"os"
	"strings"
	"text/template"

	. "github.com/mmcloughlin/avo/build"
)

// BLS12-377's base field is also BW6-761's scalar field.
const (
	modulus253 = "12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001"
	modulus377 = "1ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba094800170b5d44300000008508c00000000001"
	modulus761 = "122e824fb83ce0ad187c94004faff3eb926186a81d14688528275ef8087be41707ba638e584e91903cebaff25b423048" +
		"689c8ed12f9fd9071dcd3dc73ebff2e98a116c25667a8f8160cf8aeeaf0a437e6913e6870000082f49d00000000008b"
)

var (
	packageName = flag.String("for", "", "the `package` to write kernels for: affine, ntt or narrow")
	targetName  = flag.String("target", "", "the instruction `set`: ifma or avx2")
	folder      = flag.String("in", "", "write the assembly and its Go side to `folder`")

	//go:embed *.go.tmpl
	templates embed.FS
)

var targets = map[string]target{"ifma": ifma, "avx2": avx2}

// beta377 defines the field of G2 on BLS12-377, as Fp[u]/(u² + 5).
const beta377 = 5

func main() {
	flag.Parse()
	if *packageName == "narrow" {
		emitNarrow(*folder+"/products.go", modulus377)
		return
	}
	t, ok := targets[*targetName]
	if !ok {
		log.Fatalf("there is no target %q", *targetName)
	}
	base := *folder + "/" + strings.ToLower(t.name) + "_amd64"
	check(flag.Set("out", base+".s"))

	ConstraintExpr("!purego")
	switch *packageName {
	case "affine":
		fp377 := newField(t, "377", modulus377)
		fp761 := newField(t, "761", modulus761)
		adders := []adderKernel{
			emitAdder("Fp377", primeField{fp377}),
			emitAdder("Fp377Squared", quadraticField{fp: fp377, beta: beta377}),
			emitAdder("Fp761", primeField{fp761}),
		}
		emitProbe(fp377)
		emitProbe(fp761)
		declare(base+".go", t, adders)
	case "ntt":
		declare(base+".go", t, []transformKernel{
			emitTransform(newField(t, "253", modulus253), "fr377"),
			emitTransform(newField(t, "377", modulus377), "fr761"),
		})
	default:
		log.Fatalf("no kernels for package %q", *packageName)
	}
	Generate()
	t.review(base + ".s")
}

// declare emits the subroutines that the kernels call, and writes the Go side of both.
func declare[K any](path string, t target, kernels []K) {
	data := struct {
		Target      string
		Lanes       int
		Kernels     []K
		Subroutines []string
	}{Target: t.name, Lanes: t.lanes, Kernels: kernels, Subroutines: emitSubroutines()}
	var source bytes.Buffer
	goSide, err := template.ParseFS(templates, *packageName+".go.tmpl")
	check(err)
	check(goSide.Execute(&source, data))
	check(os.WriteFile(path, source.Bytes(), 0o644))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// require stops the generator if a bound that the arithmetic relies on does not hold.
func require(holds bool, format string, args ...any) {
	if !holds {
		log.Panicf(format, args...)
	}
}
