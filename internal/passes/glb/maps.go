package glb

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/passes/images"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// foundMap is a map whose image is in the store.
type foundMap struct {
	model.Map
	image ImageID
}

// foundMaps has nil for each empty slot.
type foundMaps [model.SlotCount]*foundMap

// findMaps opens the images of a material's slots. Those that an edit gives replace the source's.
func (c *copier) findMaps(m *model.Material, edit *MaterialEdit) (found foundMaps) {
	if !c.Textures {
		return found
	}
	var own [model.SlotCount]model.Map
	own[model.BaseColorSlot].Texture = m.Texture
	for _, one := range m.Maps {
		own[one.Slot] = one
	}
	for slot, one := range own {
		if given := edit.Images[slot]; given.ID != "" {
			found[slot] = given.replace(model.Slot(slot), one.Texture)
			continue
		}
		if !one.Texture.Present() {
			continue
		}
		// An opacity that came from the colour's image follows the image that replaces it.
		if model.Slot(slot) == model.OpacitySlot && nameOf(&one.Texture) == nameOf(&m.Texture) && edit.Images[model.BaseColorSlot].ID != "" {
			found[slot] = &foundMap{one, found[model.BaseColorSlot].image}
			continue
		}
		image, err := c.findTexture(&one.Texture)
		if one.Texture.UVSet > 1 {
			err = errUVSet(one.Texture.UVSet)
		}
		if err != nil {
			c.leaveOut(nameOf(&one.Texture), err)
			continue
		}
		found[slot] = &foundMap{one, image}
	}
	return found
}

func errUVSet(set int) error {
	return diag.Errorf("texture mapping", "it uses TEXCOORD_%d, and only the first two sets of UVs are carried", set).
		Fixf("make that UV map the mesh's first or second")
}

// addMaps gives a material its textures, with their channels where glTF wants them.
func (d *draft) addMaps(maps foundMaps) {
	d.addColor(maps[model.BaseColorSlot], maps[model.OpacitySlot])
	d.addMetalRoughness(maps[model.MetalnessSlot], maps[model.RoughnessSlot])
	d.addNormals(maps[model.NormalSlot], maps[model.BumpSlot])
	if emission := maps[model.EmissionSlot]; d.addTexture(d.material, "emissiveTexture", images.Recipe{}, emission) {
		strength := finite(cmp.Or(emission.Strength, 1))
		d.material["emissiveFactor"] = marshal([3]float64{strength, strength, strength})
	}
	if occlusion := maps[model.OcclusionSlot]; occlusion != nil {
		recipe := packing(occlusion.input(0), full, full, full)
		if occlusion.isPlain(model.Red) {
			recipe = images.Recipe{}
		}
		d.addTexture(d.material, "occlusionTexture", recipe, occlusion)
	}
	if specular := (object{}); d.addTexture(specular, "specularColorTexture", images.Recipe{}, maps[model.SpecularSlot]) {
		d.setExtension("KHR_materials_specular", specular)
	}
}

// full is a channel that no image drives.
var full = images.Input{Source: model.None}

func packing(red, green, blue, alpha images.Input) images.Recipe {
	return images.Recipe{Operation: images.Pack, Channels: [4]images.Input{red, green, blue, alpha}}
}

func (m *foundMap) input(source int) images.Input {
	return images.Input{Source: source, Channel: m.Channel, Inverted: m.Inverted}
}

// isPlain reports whether the image can be used as it is by a slot that reads one channel.
func (m *foundMap) isPlain(channel model.ImageChannel) bool {
	return !m.Inverted && (m.Channel == model.Grey || m.Channel == channel)
}

func (d *draft) addColor(color, opacity *foundMap) {
	const key = "baseColorTexture"
	factor := d.baseColor()
	hasColor, hasOpacity := false, false
	switch {
	case opacity == nil:
	case color == nil && d.surface[key] != nil:
		d.leaveOut(nameOf(&opacity.Texture), diag.Errorf("texture mapping", "glTF keeps opacity in the base colour's image").
			Fixf("give base_color_texture too"))
	case color == nil:
		hasOpacity = d.addTexture(d.surface, key, packing(full, full, full, opacity.input(0)), opacity)
	case color.image == opacity.image && opacity.Channel == model.AlphaOrGrey && !opacity.Inverted:
		hasColor = d.addTexture(d.surface, key, images.Recipe{}, color)
		hasOpacity = hasColor
		color = nil
	default:
		recipe := packing(images.Input{Channel: model.Red}, images.Input{Channel: model.Green}, images.Input{Channel: model.Blue}, opacity.input(1))
		hasColor = d.addTexture(d.surface, key, recipe, color, opacity)
		hasOpacity = hasColor
	}
	if hasColor || d.addTexture(d.surface, key, images.Recipe{}, color) {
		factor = [4]float64{1, 1, 1, factor[3]}
		d.surface["baseColorFactor"] = marshal(factor)
	}
	if hasOpacity {
		factor[3] = 1
		d.surface["baseColorFactor"] = marshal(factor)
		d.material["alphaMode"] = marshal(d.alphaModeOf(d.lastImage))
	}
}

// alphaModeOf prefers a mask, which engines need not sort.
func (d *draft) alphaModeOf(image ImageID) string {
	if coverage, err := d.Images.Coverage(image); err != nil || coverage == images.Translucent {
		return "BLEND"
	}
	return "MASK"
}

// addMetalRoughness packs roughness into green and metalness into blue.
func (d *draft) addMetalRoughness(metal, rough *foundMap) {
	var recipe images.Recipe
	sources := []*foundMap{cmp.Or(rough, metal)}
	switch {
	case rough == nil && metal == nil:
		return
	case rough == nil:
		recipe = packing(full, full, metal.input(0), full)
	case metal == nil && rough.isPlain(model.Green) && string(d.surface["metallicFactor"]) == "0":
	case metal == nil:
		recipe = packing(full, rough.input(0), full, full)
	case metal.image == rough.image && rough.isPlain(model.Green) && metal.isPlain(model.Blue):
	default:
		recipe = packing(full, rough.input(0), metal.input(1), full)
		sources = append(sources, metal)
	}
	if !d.addTexture(d.surface, "metallicRoughnessTexture", recipe, sources...) {
		return
	}
	if rough != nil {
		delete(d.surface, "roughnessFactor") // which makes it 1
	}
	if metal != nil {
		delete(d.surface, "metallicFactor")
	}
}

func (d *draft) addNormals(normal, bump *foundMap) {
	const key = "normalTexture"
	var recipe images.Recipe
	if normal == nil {
		normal = bump
		recipe.Operation = images.Bump
	} else if bump != nil && bump.image != normal.image {
		d.notCarried = append(d.notCarried, "the bump map of "+d.name+", which has a normal map too")
	}
	if d.addTexture(d.material, key, recipe, normal) && cmp.Or(normal.Strength, 1) != 1 {
		use := parseObject(d.material[key])
		use["scale"] = marshal(float32(finite(normal.Strength)))
		d.material[key] = marshal(use)
	}
}

// addTexture makes an image, and refers to it with the mapping of the first of its sources, which may be nil.
// It reports whether it did.
func (d *draft) addTexture(owner object, key string, recipe images.Recipe, sources ...*foundMap) bool {
	if sources[0] == nil {
		return false
	}
	first := &sources[0].Texture
	var ids []ImageID
	var names []string
	for _, source := range sources {
		ids = append(ids, source.image)
		names = append(names, nameOf(&source.Texture))
		if other := &source.Texture; other.UVSet != first.UVSet || transformOf(other) != transformOf(first) {
			d.log.Warnf("texture placement", "the texture %q is mapped as %q is, since glTF holds both in one image", nameOf(other), nameOf(first)).
				At(d.name).Fixf("give both one mapping")
		}
	}
	stored, err := d.Images.Make(recipe, ids...)
	if err != nil {
		d.leaveOut(strings.Join(names, " with "), err)
		return false
	}
	texture := object{"source": marshal(d.addImage(strings.TrimSuffix(path.Base(names[0]), path.Ext(names[0])), stored))}
	if first.Wrap != [2]model.Wrap{} {
		sampler := object{"wrapS": marshal(wrapModes[first.Wrap[0]]), "wrapT": marshal(wrapModes[first.Wrap[1]])}
		texture["sampler"] = marshal(d.samplers.include(marshal(sampler)))
	}
	owner[key] = d.textureUse(d.textures.include(marshal(texture)), first)
	d.uvSets = max(d.uvSets, first.UVSet+1)
	d.lastImage = stored.ID
	return true
}

// wrapModes holds glTF's number for each wrap.
var wrapModes = [...]int{model.WrapRepeat: 10497, model.WrapClamp: 33071, model.WrapMirror: 33648}

// uvTransform is KHR_texture_transform.
type uvTransform struct {
	Offset   [2]float64 `json:"offset"`
	Rotation float64    `json:"rotation,omitzero"`
	Scale    [2]float64 `json:"scale"`
}

// transformOf returns the zero value for a texture that is not moved.
func transformOf(texture *model.Texture) uvTransform {
	p := &texture.Placement
	turns := p.Rotation != 0 && geom.Finite(p.Rotation)
	transform := uvTransform{Scale: [2]float64{1, 1}}
	if p.Moves() {
		transform = uvTransform{Scale: p.Repeat, Offset: [2]float64{p.Offset[0], 1 - p.Repeat[1] - p.Offset[1]}} // glTF's v runs down
	} else if !turns {
		return uvTransform{}
	}
	if turns { // glTF turns about the image's corner, before it offsets
		centre := geom.Vec3{X: 0.5, Y: 0.5}
		fromCentre := geom.Vec3{X: transform.Offset[0], Y: transform.Offset[1]}.Sub(centre)
		offset := geom.AxisAngle(geom.Vec3{Z: 1}, -p.Rotation).Rotate(fromCentre).Add(centre)
		transform.Offset = [2]float64{finite(offset.X), finite(offset.Y)}
		transform.Rotation = p.Rotation
	}
	return transform
}

func (d *draft) textureUse(index int, texture *model.Texture) json.RawMessage {
	use := object{"index": marshal(index)}
	if texture.UVSet > 0 {
		use["texCoord"] = marshal(texture.UVSet)
	}
	if transform := transformOf(texture); transform != (uvTransform{}) {
		use["extensions"] = marshal(object{textureTransform: marshal(transform)})
		include(&d.out.Used, textureTransform)
	}
	if texture.Placement.More {
		d.log.Warnf("texture placement", "the texture %q is flipped, framed or staggered, which is not carried", nameOf(texture)).
			At(d.name).Fixf("apply that to the UVs instead")
	}
	return marshal(use)
}
