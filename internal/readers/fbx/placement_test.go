package fbx

import (
	"bytes"
	"math"
	"testing"

	w "github.com/rigbuild/rigbuild/internal/testing/synth/fbxwrite"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/model"
)

func placementOf(t *testing.T, creator string, properties ...*w.Node) model.Placement {
	s := inMetres()
	node := s.Model("square", "Mesh", nil)
	square(s, node)
	material := s.Object("Material", "paint", "").Into(node)
	s.Object("Texture", "", "", properties...).Feeds(material, "DiffuseColor").Add(w.New("FileName", w.Text("a.png")))
	text := bytes.Replace(s.ASCII(), []byte("FBXVersion:"), []byte("Creator: \""+creator+"\"\nFBXVersion:"), 1)
	scene, _, err := gatherBytes(text, gather.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return scene.Materials.List[0].Texture.Placement
}

// Each case says where the UV (1, 0) is looked up, worked out by hand.
func TestTexturePlacement(t *testing.T) {
	quarterTurn := prop("Rotation", 0, 0, 90)
	for name, test := range map[string]struct {
		creator    string
		properties []*w.Node
		u, v       float64
	}{
		"about the origin":  {"FBX SDK", []*w.Node{quarterTurn}, 0, 1},
		"about a pivot":     {"FBX SDK", []*w.Node{quarterTurn, prop("TextureRotationPivot", 0.5, 0.5, 0)}, 1, 1},
		"scale comes first": {"FBX SDK", []*w.Node{quarterTurn, prop("Scaling", 2, 3, 1), prop("Translation", 0.25, 0.5, 0)}, 0.25, 2.5},
		"scaling pivot":     {"FBX SDK", []*w.Node{prop("Scaling", 2, 2, 1), prop("TextureScalingPivot", 0.5, 0.5, 0)}, 1.5, -0.5},
		"W is not used":     {"FBX SDK", []*w.Node{quarterTurn, prop("Translation", 0.25, 0, math.NaN())}, 0.25, 1},
		"Blender's radians": {"Blender (stable FBX IO)", []*w.Node{prop("Rotation", 0, 0, math.Pi/2)}, 0, 1},
	} {
		p := placementOf(t, test.creator, test.properties...)
		x := p.Repeat[0] + p.Offset[0] - 0.5
		y := p.Offset[1] - 0.5
		sin, cos := math.Sincos(p.Rotation)
		u := 0.5 + x*cos - y*sin
		v := 0.5 + x*sin + y*cos
		if isNear := math.Hypot(u-test.u, v-test.v) < 1e-6; !isNear || p.More {
			t.Errorf("%s: %+v looks up (%v, %v), want (%v, %v)", name, p, u, v, test.u, test.v)
		}
	}
}

func TestPlacementThatIsNotCarriedIsMarked(t *testing.T) {
	for _, property := range []*w.Node{
		prop("Rotation", 30, 0, 0), prop("UVSwap", 1),
		prop("Rotation", 0, 0, math.NaN()), prop("Scaling", math.Inf(1), 1, 1), prop("TextureRotationPivot", math.NaN(), 0, 0),
	} {
		if p := placementOf(t, "FBX SDK", property); !p.More {
			t.Errorf("got %+v", p)
		}
	}
	if p := placementOf(t, "FBX SDK", prop("TextureRotationPivot", 0.5, 0.5, 0)); p != (model.Placement{}) {
		t.Errorf("a pivot alone gives %+v", p)
	}
}
