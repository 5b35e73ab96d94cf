//go:build e2e && linux

package unity

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

// pack makes the package, with a DLL in name only, and returns the folder that it unpacks to.
func pack(t *testing.T, version string) string {
	folder := t.TempDir()
	linux, windows := folder+"/baton-"+version+"-linux-amd64", folder+"/baton-"+version+"-windows-amd64"
	run(t, "mkdir", linux, windows)
	run(t, "cp", library(t)+"/libbaton.so", linux)
	run(t, "touch", linux+"/NOTICES", windows+"/NOTICES", windows+"/baton.dll", windows+"/baton.exe")
	run(t, binding+"/pack-unity", version, folder, "linux", "windows")
	run(t, "tar", "-C", folder, "-xzf", folder+"/baton-"+version+"-unity.tgz")
	return folder + "/package"
}

func read[T any](t *testing.T, file string, unmarshal func([]byte, any) error) (value T) {
	t.Helper()
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, unmarshal(data, &value), file)
	return value
}

type meta struct {
	GUID   string `yaml:"guid"`
	Folder bool   `yaml:"folderAsset"`
	Plugin struct {
		Platforms []struct {
			First  map[string]string
			Second struct {
				Enabled  int
				Settings map[string]string
			}
		} `yaml:"platformData"`
	} `yaml:"PluginImporter"`
}

// guids requires a .meta file for each asset, and returns the assets by their guids.
func guids(t *testing.T, folder string) map[string]string {
	assets := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." || strings.HasSuffix(name, ".meta") {
			return err
		}
		m := read[meta](t, filepath.Join(folder, name+".meta"), yaml.Unmarshal)
		assert.Regexp(t, "^[0-9a-f]{32}$", m.GUID, name)
		assert.NotContains(t, assets, m.GUID, name)
		assert.Equal(t, entry.IsDir(), m.Folder, name)
		assets[m.GUID] = name
		return nil
	}))
	return assets
}

func TestThePackageIsAsUnityWantsIt(t *testing.T) {
	release, draft := pack(t, "v1.2.3-rc.1"), pack(t, "0123456_x")
	for folder, version := range map[string]string{release: "1.2.3-rc.1", draft: "0.0.0-dev-0123456-x"} {
		manifest := read[map[string]string](t, folder+"/package.json", json.Unmarshal)
		assert.Equal(t, "com.batonphys.baton", manifest["name"])
		assert.Equal(t, version, manifest["version"])
	}
	assert.Equal(t, guids(t, release), guids(t, draft))

	assembly := read[map[string]any](t, release+"/Runtime/Batonphys.Baton.asmdef", json.Unmarshal)
	assert.Equal(t, map[string]any{"name": "Batonphys.Baton", "allowUnsafeCode": true}, assembly)

	enabled := map[string][]string{}
	for _, file := range glob(t, release+"/Runtime/Plugins/x86_64/*.meta") {
		name := strings.TrimSuffix(filepath.Base(file), ".meta")
		enabled[name] = nil
		for _, p := range read[meta](t, file, yaml.Unmarshal).Plugin.Platforms {
			if p.Second.Enabled == 1 {
				enabled[name] = append(enabled[name], p.First["Standalone"]+p.Second.Settings["OS"]+" "+p.Second.Settings["CPU"])
			}
		}
	}
	assert.Equal(t, map[string][]string{
		"libbaton.so": {"Linux x86_64", "Linux64 x86_64"},
		"baton.dll":   {"Windows x86_64", "Win64 x86_64"},
	}, enabled)
}
