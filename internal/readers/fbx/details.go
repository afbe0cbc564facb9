package fbx

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/rigbuild/rigbuild/internal/readers/fbx/record"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// addDetails gives a node its user properties, and its camera or light.
func (s *scene) addDetails(node *gather.Node, m *modelNode) {
	owner := m.object // before version 7000, a model holds the properties of its camera or light
	extras := gather.Properties{}
	if attribute := s.input(m.object, classAttribute); attribute != nil {
		owner = attribute
		readUserProperties(attribute.Node, extras)
	}
	readUserProperties(m.Node, extras)
	node.Extras = extras.JSON()
	switch subtype := m.subtype(); {
	case subtype == "Camera":
		node.Camera = s.readCamera(owner)
		node.Camera.Name = node.Name
	case subtype == "Light" && !m.invisible && !m.notShown && owner.number("CastLightOnObject", 1) != 0:
		node.Light = readLight(owner, node.Name)
		if node.Light == nil {
			s.source.NotCarried = append(s.source.NotCarried, "the area or volume light "+strconv.Quote(node.Name))
		}
	}
}

// exporterProperties are marked as the user's, but exporters add them for their own use.
var exporterProperties = []string{tagProperty, "MaxHandle", "currentUVSet", "filmboxTypeID", "lockInfluenceWeights", "liw"}

// readUserProperties adds the properties whose flags have a U.
func readUserProperties(owner record.Node, into gather.Properties) {
	list := owner.Child("Properties70")
	hasLabel := list.Exists()
	if !hasLabel {
		list = owner.Child("Properties60")
	}
	for property := range list.Children() {
		v := property.Values()
		rawName := v.Bytes()
		kind := v.Bytes()
		if hasLabel {
			v.Skip(1)
		}
		if !bytes.ContainsRune(v.Bytes(), 'U') {
			continue
		}
		switch name := v.Decode(rawName); {
		case slices.Contains(exporterProperties, name) || strings.HasPrefix(name, "mr "): // mental ray's, from 3ds Max
		case name == "UDP3DSMAX":
			readMaxUserProperties(v.Text(), into)
		default:
			readUserProperty(name, strings.ToLower(string(kind)), v, into)
		}
	}
}

// vectorWidths gives the count of numbers in each type of property that has several.
var vectorWidths = map[string]int{
	"vector2d": 2, "vector": 3, "vector3d": 3, "color": 3, "colorrgb": 3, "vector4d": 4, "colorandalpha": 4,
}

func readUserProperty(name, kind string, v record.Values, into gather.Properties) {
	switch {
	case !v.More() || kind == "blob":
	case v.AtText():
		gather.SetProperty(into, name, v.Text())
	case kind == "bool" || kind == "boolean":
		gather.SetProperty(into, name, v.Flag())
	case vectorWidths[kind] > 0:
		values := make([]float64, vectorWidths[kind])
		for i := range values {
			values[i] = v.Float()
		}
		gather.SetProperty(into, name, values)
	default: // limits, or the names of an enumeration, may follow
		gather.SetProperty(into, name, v.Float())
	}
}

// readMaxUserProperties reads lines of "key = value". A key alone is true.
func readMaxUserProperties(text string, into gather.Properties) {
	for line := range strings.Lines(strings.ReplaceAll(text, "&cr;&lf;", "\n")) {
		key, value, hasValue := strings.Cut(line, "=")
		key = strings.TrimSpace(key)
		value = strings.TrimSpace(value)
		number, err := strconv.ParseFloat(value, 64)
		switch {
		case key == "" || key == tagProperty:
		case !hasValue || strings.EqualFold(value, "true"):
			gather.SetProperty(into, key, true)
		case strings.EqualFold(value, "false"):
			gather.SetProperty(into, key, false)
		case err == nil && geom.Finite(number):
			gather.SetProperty(into, key, number)
		default:
			gather.SetProperty(into, key, strings.Trim(value, `"`))
		}
	}
}

// readCamera has the FBX SDK's default for each property that is absent.
func (s *scene) readCamera(o *object) *model.Camera {
	const millimetresPerInch = 25.4
	filmHeight := o.number("FilmHeight", 0.612)
	camera := &model.Camera{
		AspectRatio: o.number("FilmWidth", 0.816) / filmHeight,
		Near:        o.number("NearPlane", 10),
		Far:         o.number("FarPlane", 4000),
	}
	if o.number("CameraProjectionType", 0) == 1 {
		unit := 30.0 // the width of the view at a zoom of 1
		if s.fromBlender() {
			unit = 1 / s.source.MetresPerUnit
		}
		camera.XMag = o.number("OrthoZoom", 1) * unit / 2
		camera.YMag = camera.XMag / camera.AspectRatio
		return camera
	}
	const bothAngles, horizontalAngle, verticalAngle = 0, 1, 2
	degrees := o.number("FieldOfView", 25.115)
	switch o.number("ApertureMode", verticalAngle) {
	case bothAngles:
		camera.YFov = o.number("FieldOfViewY", 40) * geom.Degree
	case horizontalAngle:
		sin, cos := geom.SinCosDegrees(min(max(degrees, 0), 180) / 2)
		camera.YFov = 2 * geom.Atan2(sin, cos*camera.AspectRatio)
	case verticalAngle:
		camera.YFov = degrees * geom.Degree
	default:
		camera.YFov = 2 * geom.Atan2(filmHeight*millimetresPerInch, 2*o.number("FocalLength", 34.89))
	}
	return camera
}

// lightTypes is indexed by the LightType property. Area and volume lights come after these.
var lightTypes = [...]model.LightType{model.PointLight, model.DirectionalLight, model.SpotLight}

// readLight returns nil for a light that is not punctual.
func readLight(o *object, name string) *model.Light {
	kind := o.number("LightType", 0)
	if !(kind >= 0 && kind < float64(len(lightTypes))) {
		return nil
	}
	light := &model.Light{
		Name:      name,
		Type:      lightTypes[int(kind)],
		AlongY:    true,
		Color:     [3]float64{1, 1, 1},
		Intensity: o.number("Intensity", 100) / 100,
		// The file has the whole angle of each cone.
		InnerCone: o.number("InnerAngle", o.number("HotSpot", 0)) * geom.Degree / 2,
		OuterCone: o.number("OuterAngle", o.number("Cone angle", 45)) * geom.Degree / 2,
	}
	if v, ok := findProperty(o.Node, "Color"); ok {
		light.Color = vector(v).Array()
	}
	if o.number("EnableFarAttenuation", 0) != 0 {
		light.Range = o.number("FarAttenuationEnd", 0)
	}
	return light
}
