package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rigbuild/rigbuild/internal/readers/gltf/draco"
	"github.com/rigbuild/rigbuild/internal/testing/synth"
)

const dracoJSON = `{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
"extensionsUsed": ["KHR_draco_mesh_compression"], "extensionsRequired": ["KHR_draco_mesh_compression"],
"meshes": [{"primitives": [{"indices": 0, "attributes": {"POSITION": 1, "NORMAL": 2, "TEXCOORD_0": 3},
"extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}}}}]}],
"accessors": [{"componentType": 5125, "type": "SCALAR", "count": %d}, {"componentType": 5126, "type": "VEC3", "count": %[2]d},
{"componentType": 5126, "type": "VEC3", "count": %[2]d}, {"componentType": 5126, "type": "VEC2", "count": %[2]d}],
"bufferViews": [{"buffer": 0, "byteLength": %[3]d}], "buffers": [{"byteLength": %[3]d}]}`

// dracoMesh is a static mesh from the npm package draco3d, which it runs with the script of the decoder's tests.
func dracoMesh(dir string, triangles int) (scene, settings string) {
	mesh := synth.Character(1, synth.Size{Triangles: triangles, Bones: 40}).Meshes[0]
	type job struct {
		Mesh                draco.Mesh
		Speed, Method, Bits int
	}
	const edgebreaker = 1
	request := job{Speed: 4, Method: edgebreaker, Bits: 14}
	request.Mesh = draco.Mesh{Points: len(mesh.Positions), Indices: mesh.Triangles(), Attributes: []draco.Attribute{
		floatAttribute(0, 3, mesh.Positions), floatAttribute(1, 3, mesh.Normals), floatAttribute(2, 2, mesh.UVs),
	}}
	folder := must(exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/rigbuild/rigbuild/internal/readers/gltf/draco").Output())
	encoder := exec.Command("node", filepath.Join(strings.TrimSpace(string(folder)), "testdata", "reference.mjs"))
	encoder.Stdin = bytes.NewReader(encode([]job{request}))
	encoder.Stderr = os.Stderr
	var answers []struct {
		Encoded []byte
		Decoded draco.Mesh
	}
	check(json.Unmarshal(must(encoder.Output()), &answers))
	answer := answers[0]
	text := fmt.Appendf(nil, dracoJSON, len(answer.Decoded.Indices), answer.Decoded.Points, len(answer.Encoded))
	padding := make([]byte, -len(answer.Encoded)&3)
	write(dir, "art/mesh.glb", container(text, append(answer.Encoded, padding...)))
	return "", ""
}

func floatAttribute[Vector any](id, components int, values []Vector) draco.Attribute {
	data := must(binary.Append(nil, binary.LittleEndian, values))
	return draco.Attribute{ID: id, Type: draco.Float32, Components: components, Data: data}
}
