// Package gltf reads glTF 2.0 files, .gltf and .glb.
package gltf

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/passes/gltffile"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Reader reads .gltf and .glb files. It goes by their content, not their extension.
var Reader = gather.Reader{Name: "glTF", Extensions: []string{".gltf", ".glb"}, Read: readSource, Refer: openBuffers}

// openBuffers leaves any fault for readSource to report.
func openBuffers(req *gather.Request) {
	text, chunk, _ := gltffile.Split(req.Data)
	if doc, err := parseDocument(text); err == nil {
		newStore(doc, chunk, req)
	}
}

// file is a source while it is read.
type file struct {
	*document
	data *store
	src  *gather.Source
	log  *diag.Log
	// sourceIndex gives each of the document's nodes its index in the Source, or absent.
	sourceIndex []int
	// morphRanges has the morphs of each of the document's nodes.
	morphRanges []model.MorphRange
}

func readSource(req *gather.Request) (*gather.Source, error) {
	text, chunk, err := gltffile.Split(req.Data)
	if err != nil {
		return nil, err
	}
	doc, err := parseDocument(text)
	if doc.version != "" && !strings.HasPrefix(doc.version, "2") { // its JSON has another form, and so may fail
		return nil, gltffile.WrongVersion(doc.version)
	}
	if err != nil {
		return nil, err
	}
	if doc.version == "" {
		return nil, malformed("the JSON has no asset.version, so this is not a glTF file")
	}
	if err := doc.checkExtensions(req.Log); err != nil {
		return nil, err
	}
	f := &file{document: doc, data: newStore(doc, chunk, req), src: &gather.Source{MetresPerUnit: 1}, log: req.Log}
	if strings.Contains(doc.generator, "Blender") {
		f.src.ObjectsUp = model.YUp
	}
	states, err := f.addNodes(req.Options.ClipsOnly)
	if err != nil {
		return nil, err
	}
	if err := f.addMorphs(); err != nil {
		return nil, err
	}
	if req.Options.ClipsOnly {
		f.addBinds()
	} else {
		f.addMaterials()
		f.addImages(&doc.library, chunk)
		f.src.MaterialLibrary = new(doc.library)
		if err := f.addMeshes(states); err != nil {
			return nil, err
		}
	}
	if !req.Options.NoAnimation {
		if err := f.addTakes(); err != nil {
			return nil, err
		}
	}
	f.src.NotCarried = append(f.src.NotCarried, doc.notCarried()...)
	return f.src, nil
}

const (
	extInstancing       = "EXT_mesh_gpu_instancing"
	extLights           = "KHR_lights_punctual"
	extLODs             = "MSFT_lod"
	extPointer          = "KHR_animation_pointer"
	extTextureTransform = "KHR_texture_transform"
	extVisibility       = "KHR_node_visibility"
)

// isSupported reports whether an extension is read here, or is known not to affect geometry or animation.
func isSupported(extension string) bool {
	_, name, _ := strings.Cut(extension, "_")
	read := []string{extInstancing, extLODs, extPointer, extVisibility, extDraco, extMeshopt, extOldMeshopt, "KHR_mesh_quantization"}
	harmless := []string{"materials_", "texture_", "lights_", "techniques_", "xmp"}
	isOfKind := func(kind string) bool { return strings.HasPrefix(name, kind) }
	return slices.Contains(read, extension) || slices.ContainsFunc(harmless, isOfKind)
}

func (d *document) checkExtensions(log *diag.Log) error {
	if unknown := slices.DeleteFunc(slices.Clone(d.required), isSupported); len(unknown) > 0 {
		return diag.Errorf("unsupported extension", "the file requires %s, which rigbuild cannot decode", diag.List(unknown)).
			Fixf("export it again without that extension")
	}
	if unknown := slices.DeleteFunc(slices.Clone(d.used), isSupported); len(unknown) > 0 {
		log.Notef("extension ignored", "ignored %s, which the file marks as optional", diag.List(unknown))
	}
	return nil
}

func (d *document) notCarried() (what []string) {
	unread := map[string]bool{}
	for _, m := range d.meshes {
		for _, p := range m.primitives {
			for _, target := range p.targets {
				for name := range target {
					if name != "POSITION" && name != "NORMAL" && name != "TANGENT" {
						unread[name+" of morph targets"] = true
					}
				}
			}
			for name := range p.attributes {
				if !isRead(name) {
					unread[name] = true
				}
			}
		}
	}
	if len(unread) > 0 {
		what = append(what, "vertex data "+diag.List(slices.Sorted(maps.Keys(unread))))
	}
	return what
}

const exportAgain = "export the file again"

func malformed(format string, args ...any) *diag.Message {
	return gltffile.Malformed(format, args...)
}

func within[T any](index int32, list []T) bool { return index >= 0 && int(index) < len(list) }

// dangling reports an index that is missing or out of range.
func dangling(kind string, index int32) *diag.Message {
	if index == absent {
		return malformed("the index of a %s is missing", kind)
	}
	return malformed("it refers to %s %d, which the file does not have", kind, index)
}

// label is what messages call a part of the file.
func label[Index int | int32](name, kind string, index Index) string {
	if name != "" {
		return name
	}
	return fmt.Sprint(kind, index)
}

// errorAt names the part of the file that an error concerns.
func errorAt(err error, name string) error {
	return new(diag.From(err)).At(name)
}
