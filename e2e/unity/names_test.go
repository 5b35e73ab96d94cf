//go:build e2e && linux

package unity

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	binding = root + "/bindings/csharp"
	engines = binding + "/Engines"
)

// compiler returns a command that compiles as Unity does: Roslyn with no project, for C# 9 and .NET Standard 2.1.
func compiler(t *testing.T, args ...string) []string {
	sdk := regexp.MustCompile(`(?m)^(8\.\S+) \[(.+)\]`).FindStringSubmatch(run(t, "dotnet", "--list-sdks"))
	require.NotNil(t, sdk, "there is no .NET 8 SDK")
	standard := glob(t, filepath.Dir(sdk[2])+"/packs/NETStandard.Library.Ref/2.1.*/ref/netstandard2.1/netstandard.dll")[0]
	return append([]string{
		"dotnet", filepath.Join(sdk[2], sdk[1], "Roslyn/bincore/csc.dll"), "-nologo", "-noconfig", "-nostdlib", "-reference:" + standard,
		"-langversion:9", "-unsafe", "-optimize", "-warnaserror",
	}, args...)
}

// play builds a game of the stand-ins' folder, and returns what it prints on Mono.
func play(t *testing.T, libraries string, args ...string) string {
	program := t.TempDir() + "/Game.exe"
	run(t, compiler(t, append(args, "-target:exe", "-out:"+program, engines+"/StandIns.cs")...)...)
	t.Setenv("LD_LIBRARY_PATH", libraries)
	return run(t, "mono-boehm", program)
}

func TestAUnityGameUsesThePackage(t *testing.T) {
	runtime := pack(t, "v1.2.3") + "/Runtime"
	args := append(glob(t, runtime+"/*.cs"), "-define:UNITY_5_3_OR_NEWER", engines+"/UnityScript.cs", engines+"/UnityGame.cs")
	assert.Contains(t, play(t, runtime+"/Plugins/x86_64", args...), "Unity 1.0 2.0 3.0 0.6 0.8\n")
}

func TestAGodotGameUsesTheSources(t *testing.T) {
	args := append(glob(t, binding+"/Baton/*.cs"), "-define:GODOT", engines+"/GodotGame.cs")
	assert.Contains(t, play(t, library(t), args...), "RightHanded 1.0 2.0 3.0 0.6 0.8\n")
}

// The first file is refused for each name. The others say which they mean by the place of a using.
func TestTheInnerUsingSettlesEveryClash(t *testing.T) {
	const (
		theirs = "using UnityEngine; using UnityEngine.XR; using Unity.Entities; using Unity.VectorGraphics; using Godot;"
		ours   = "using Baton;"
	)
	clashes := map[string]string{
		"Pose": "UnityEngine", "Avatar": "UnityEngine", "Motion": "UnityEngine", "Network": "UnityEngine",
		"Hand": "UnityEngine.XR", "World": "Unity.Entities", "Shape": "Unity.VectorGraphics", "Side": "Godot",
	}
	var asOurs, asTheirs string
	var want []string
	for name, namespace := range clashes {
		asOurs += "static Baton." + name + " Is(" + name + " x) => x; "
		asTheirs += "static " + namespace + "." + name + " Is(" + name + " x) => x; "
		want = append(want, "plain "+name)
	}
	folder := t.TempDir()
	compile := func(files map[string]string) (string, error) {
		args := append(glob(t, binding+"/Baton/*.cs"), engines+"/StandIns.cs", "-target:library", "-out:"+folder+"/Names.dll")
		for name, text := range files {
			args = append(args, folder+"/"+name+".cs")
			require.NoError(t, os.WriteFile(args[len(args)-1], []byte(text), 0o644))
		}
		return try(t, compiler(t, args...)...)
	}

	output, err := compile(map[string]string{"plain": ours + theirs + "class A {" + asOurs + "}"})
	require.Error(t, err)
	var refused []string
	for _, match := range regexp.MustCompile(`(\w+)\.cs\(.*CS0104: '(\w+)'`).FindAllStringSubmatch(output, -1) {
		refused = append(refused, match[1]+" "+match[2])
	}
	assert.ElementsMatch(t, want, slices.Compact(refused), output)

	output, err = compile(map[string]string{
		"ours":   theirs + "namespace Game {" + ours + "class A {" + asOurs + "}}",
		"theirs": ours + "namespace Game {" + theirs + "class B {" + asTheirs + "}}",
	})
	assert.NoError(t, err, output)
}
