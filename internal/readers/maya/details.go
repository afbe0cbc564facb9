package maya

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/rigbuild/rigbuild/internal/readers/maya/eval"
	"github.com/rigbuild/rigbuild/internal/readers/maya/graph"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

var (
	_ = graph.Declare("camera", graph.DAG, `focalLength:fl=35 orthographic:o@W orthographicWidth:ow@L=10
		cameraAperture:cap:horizontalFilmAperture/hfa,verticalFilmAperture/vfa=1.41732,0.94488
		nearClipPlane:ncp@L=0.1 farClipPlane:fcp@L=10000`)
	lightAttributes = graph.Declare("pointLight directionalLight", graph.DAG, `color:cl:colorR/cr,colorG/cg,colorB/cb=1 intensity:in=1`)
	_               = graph.Declare("spotLight", lightAttributes, `coneAngle:ca@A=0.6981317007977318 penumbraAngle:pa@A`)
)

var lightTypes = map[string]model.LightType{
	"pointLight": model.PointLight, "spotLight": model.SpotLight, "directionalLight": model.DirectionalLight,
}

// addDetails gives a transform its extra attributes, and the camera or light among its children.
func (r *reader) addDetails(at dagInstance, children []graph.Instance) {
	node := &r.src.Nodes[at.node]
	node.Pivot = gather.PivotOf(vectorOf(at.Node, "rp"), vectorOf(at.Node, "sp"), vectorOf(at.Node, "spt"), vectorOf(at.Node, "s"))
	if r.req.Options.ClipsOnly {
		return
	}
	node.Extras = extraAttributes(at.Node)
	node.Control = at.Node.Type != "transform"
	for _, child := range children {
		shape := child.Node
		switch {
		case eval.IsTransform(shape) || shape.Type == "mesh" || shape.Type == "locator":
		case shape.Type == "camera" && !(at.hidden && shape.Number(graph.At("o")) != 0): // that is a viewport's
			node.Camera = readCamera(shape)
		case !strings.HasSuffix(shape.Type, "Light") || at.hidden:
			node.Control = true // it draws a curve or a handle
		case lightTypes[shape.Type] == "":
			r.src.NotCarried = append(r.src.NotCarried, "the "+shape.Type+" "+strconv.Quote(shape.Name))
		case !r.visibility(shape, at.visibility).hidden:
			node.Light = readLight(shape)
		}
	}
}

// vectorOf returns the stored value of an attribute with X, Y and Z.
func vectorOf(n *graph.Node, name string) geom.Vec3 {
	return geom.Vec3{X: n.Number(graph.At(name + "x")), Y: n.Number(graph.At(name + "y")), Z: n.Number(graph.At(name + "z"))}
}

func readCamera(n *graph.Node) *model.Camera {
	const millimetresPerInch = 25.4
	number := func(name string) float64 { return n.Number(graph.At(name)) }
	camera := &model.Camera{
		Name:        strings.Clone(n.Name),
		AspectRatio: number("hfa") / number("vfa"),
		Near:        number("ncp"),
		Far:         number("fcp"),
	}
	if number("o") != 0 {
		camera.XMag = number("ow") / 2
		camera.YMag = camera.XMag / camera.AspectRatio
	} else {
		camera.YFov = 2 * geom.Atan2(number("vfa")*millimetresPerInch, 2*number("fl"))
	}
	return camera
}

func readLight(n *graph.Node) *model.Light {
	number := func(name string) float64 { return n.Number(graph.At(name)) }
	// The penumbra lies outside the cone or, if it is negative, inside.
	edge := float64(number("ca") / 2)
	return &model.Light{
		Name:      strings.Clone(n.Name),
		Type:      lightTypes[n.Type],
		Color:     [3]float64{number("cr"), number("cg"), number("cb")},
		Intensity: number("in"),
		InnerCone: edge + min(number("pa"), 0),
		OuterCone: edge + max(number("pa"), 0),
	}
}

// toolAttributes are added by Maya and its exporters for their own use.
var toolAttributes = []string{tagAttribute, "lockInfluenceWeights", "filmboxTypeID", "currentUVSet", "MaxHandle"}

// extraAttributes returns the saved values of the attributes that a user added, in the file's own units.
func extraAttributes(n *graph.Node) json.RawMessage {
	extras := gather.Properties{}
	for _, extra := range n.Extras {
		if extra.Attr.Parent != nil && isVector(extra.Attr.Parent) || slices.Contains(toolAttributes, extra.Name) {
			continue
		}
		switch extra.Type {
		case "string":
			gather.SetProperty(extras, extra.Name, n.Text(extra.Name))
		case "bool":
			gather.SetProperty(extras, extra.Name, savedNumber(n, extra.Attr) != 0)
		case "double", "float", "long", "short", "byte", "enum", "doubleLinear", "floatLinear", "doubleAngle", "floatAngle", "time":
			gather.SetProperty(extras, extra.Name, savedNumber(n, extra.Attr))
		default:
			if isVector(extra.Attr) {
				gather.SetProperty(extras, extra.Name, savedNumbers(n, extra.Attr.Children))
			}
		}
	}
	return extras.JSON()
}

// isVector reports whether an attribute is of a type such as double3, and not a compound of unlike parts.
func isVector(attr *graph.Attr) bool {
	return len(attr.Children) > 0 && !attr.Compound
}

func savedNumber(n *graph.Node, attr *graph.Attr) float64 {
	if value, ok := n.Stored(graph.At(attr.Name)); ok {
		return value.Words.Float()
	}
	return attr.Default
}

func savedNumbers(n *graph.Node, attrs []*graph.Attr) (values []float64) {
	for _, attr := range attrs {
		values = append(values, savedNumber(n, attr))
	}
	return values
}
