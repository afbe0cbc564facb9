package fbx

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/internal/readers/fbx/record"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/model"
)

// materialList adds materials to the source as nodes ask for them.
type materialList struct {
	*scene
	indices  map[*object]int
	textures map[*object]model.Texture
	// contents holds embedded images by file name: of several videos of one file, only one has it.
	contents map[string]record.Node
}

func newMaterialList(s *scene) *materialList {
	s.secondUVSets = map[*object]int{}
	list := &materialList{
		scene:    s,
		indices:  map[*object]int{},
		textures: map[*object]model.Texture{},
		contents: map[string]record.Node{},
	}
	for i := range s.objects {
		if video := &s.objects[i]; video.class == classVideo {
			if content := video.Child("Content"); len(content.Raw()) > 5 { // more than an empty value
				list.contents[videoKey(video)] = content
			}
		}
	}
	return list
}

func videoKey(video *object) string {
	return cmp.Or(video.Child("Filename").Text(), video.Child("RelativeFilename").Text(), video.name())
}

// slotsOf returns the source's index for each of a node's materials.
func (l *materialList) slotsOf(node *object) []int {
	slots := []int{}
	for material := range l.inputs(node, classMaterial) {
		index, known := l.indices[material]
		if !known {
			index = len(l.source.Materials)
			l.indices[material] = index
			l.source.Materials = append(l.source.Materials, l.read(material, node))
		}
		slots = append(slots, index)
	}
	l.addNodeTextures(node, slots)
	return slots
}

// read takes the numbers of UV sets from the first node that has the material.
func (l *materialList) read(o, node *object) gather.Material {
	shader := l.readShader(o)
	m := gather.Material{Name: o.name(), Material: shader.material()}
	if v, ok := findProperty(o.Node, "shaderName"); ok {
		m.ShaderName = v.Text()
	}
	l.readMaps(o, shader, node, &m.Material)
	return m
}

// addNodeTextures reads the scheme of old files, in which a node has the textures and each polygon picks one.
func (l *materialList) addNodeTextures(node *object, slots []int) {
	var textures []*object
	for texture := range l.inputs(node, classTexture) {
		textures = append(textures, texture)
	}
	if len(textures) == 0 {
		return
	}
	picks := readElement[int32](node, "Texture", 0, "TextureId", "").values
	materials := readElement[int32](node, "Material", 0, "Materials", "").values
	for i := 0; len(picks) > 0 && i < max(len(picks), len(materials)); i++ {
		pick := uint(picks[min(i, len(picks)-1)])
		slot := uint(0)
		if len(materials) > 0 {
			slot = uint(materials[min(i, len(materials)-1)])
		}
		if pick < uint(len(textures)) && slot < uint(len(slots)) {
			if m := &l.source.Materials[slots[slot]]; !m.Texture.Present() {
				m.Texture = l.textureOn(node, textures[pick])
			}
		}
	}
}

// textureOn returns a texture as it is mapped onto a node.
func (l *materialList) textureOn(node, o *object) model.Texture {
	o = cmp.Or(l.input(o, classTexture), o) // of a layered texture, the first layer is used
	if _, known := l.textures[o]; !known {
		l.textures[o] = l.readTexture(o)
	}
	texture := l.textures[o]
	if v, ok := findProperty(o.Node, "UVSet"); ok {
		texture.UVSet = l.uvSetNamed(cmp.Or(l.input(node, classGeometry), node), v.Text())
	}
	return texture
}

// uvSetNamed returns the number of a geometry's set of UVs, or 0 if it has none of that name. Two sets are
// loaded: the first, and the first other one that a texture names.
func (l *materialList) uvSetNamed(geometry *object, name string) int {
	sets := elementsOf(geometry, "UV")
	set := slices.IndexFunc(sets, func(n record.Node) bool { return n.Child("Name").Text() == name })
	if set <= 0 {
		return 0
	}
	l.secondUVSets[geometry] = cmp.Or(l.secondUVSets[geometry], set)
	if l.secondUVSets[geometry] == set {
		return 1
	}
	return max(set, 2)
}

func (l *materialList) readTexture(o *object) (texture model.Texture) {
	names := []record.Node{o.Child("RelativeFilename"), o.Child("FileName")}
	if video := l.input(o, classVideo); video != nil {
		names = append(names, video.Child("RelativeFilename"), video.Child("Filename"))
		texture.Embedded = l.decodeContent(l.contents[videoKey(video)], o)
	}
	for _, name := range names {
		if path := strings.ReplaceAll(name.Text(), `\`, "/"); path != "" && path != "." && !slices.Contains(texture.Paths, path) {
			texture.Paths = append(texture.Paths, path)
		}
	}
	texture.Placement = l.readPlacement(o)
	for name, v := range properties(o.Node) {
		switch string(name) {
		case "WrapModeU":
			texture.Wrap[0] = wrapOf(v)
		case "WrapModeV":
			texture.Wrap[1] = wrapOf(v)
		}
	}
	return texture
}

func wrapOf(mode record.Values) model.Wrap {
	if mode.Int() == 1 {
		return model.WrapClamp
	}
	return model.WrapRepeat
}

// decodeContent joins the pieces of an embedded file, which a text file holds in base 64.
func (l *materialList) decodeContent(content record.Node, texture *object) (data []byte) {
	for v := content.Values(); v.More(); {
		var err error
		switch piece := v.Bytes(); {
		case l.file.IsText():
			l.file.Spend(len(piece))
			data, err = base64.StdEncoding.AppendDecode(data, piece)
		case data == nil:
			data = slices.Clip(piece)
		default:
			l.file.Spend(len(data))
			data = append(data, piece...)
		}
		if err != nil {
			l.log.Warnf("damaged texture", "the embedded image cannot be decoded, and is left out").
				At(texture.name()).Fixf("export the file again")
			return nil
		}
	}
	return data
}
