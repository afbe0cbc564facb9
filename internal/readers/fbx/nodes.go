package fbx

import (
	"slices"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/internal/readers/fbx/record"
	"github.com/rigbuild/rigbuild/passes/gather"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// modelNode is what a Model object says beyond its gather.Node.
type modelNode struct {
	*object
	transform
	// geometric moves the node's mesh, but not its children.
	geometric struct{ translation, rotation, scaling geom.Vec3 }

	rotationOrder, inheritType int64
	// byQuaternions is set if rotation keys are to be joined by quaternions, not angle by angle.
	byQuaternions bool
	// invisible may pass to children, and notShown does not.
	invisible, notShown, ownVisibility bool
	// isLODLevel marks a child of a LOD group, which decides its visibility.
	isLODLevel bool
	fromMax    bool
	tag        string
	tagged     bool // as a tag of the node's own name
}

// inheritTypes is indexed by the InheritType property: RrSs, RSrs and Rrs.
var inheritTypes = [...]gather.Inherit{gather.ScaleAlongOwnAxes, gather.InheritAll, gather.IgnoreParentScale}

// readNodes lists the models in the file's order, but with parents first.
func (s *scene) readNodes() {
	const visiting = -2
	var defaults modelNode
	defaults.values[scaling] = geom.Splat(1)
	defaults.geometric.scaling = geom.Splat(1)
	defaults.readProperties(s.templates[classModel])
	count := 0
	for i := range s.objects {
		if s.objects[i].class == classModel {
			count++
		}
	}
	count = min(count, gather.MaxNodes)
	s.models = make([]modelNode, 0, count)
	s.source.Nodes = make([]gather.Node, 0, count)

	var chain []*object
	for i := range s.objects {
		o := &s.objects[i]
		if o.class != classModel || s.isViewportCamera(o) {
			continue
		}
		for chain = chain[:0]; o != nil && o.node < 0; o = s.parentOf(o) {
			if o.node == visiting {
				record.Damaged("%q is its own ancestor", o.name())
			}
			o.node = visiting
			chain = append(chain, o)
		}
		parent := model.None
		if o != nil {
			parent = int(o.node)
		}
		for _, o := range slices.Backward(chain) {
			s.addNode(o, parent, &defaults)
			parent = int(o.node)
		}
	}
}

// isViewportCamera recognises the cameras that old files list for MotionBuilder's own views.
func (s *scene) isViewportCamera(o *object) bool {
	subtype := o.subtype()
	return subtype == "CameraSwitcher" || subtype == "Camera" && strings.HasPrefix(o.name(), "Producer ")
}

func (s *scene) parentOf(o *object) (parent *object) {
	for to, property := range s.outputs(o) {
		if to.class != classModel || len(property) > 0 || to == parent {
			continue
		}
		if parent != nil {
			s.log.Warnf("several parents", "the node has more than one parent, and appears only under %q", parent.name()).
				At(o.name()).Fixf("convert the instances to objects")
			break
		}
		parent = to
	}
	return parent
}

func (s *scene) addNode(o *object, parent int, defaults *modelNode) {
	if len(s.models) == gather.MaxNodes {
		record.Fail(diag.Errorf("past a limit", "the scene has more than %d nodes", gather.MaxNodes).
			Fixf("split it into several files"))
	}
	o.node = int32(len(s.models))
	s.models = append(s.models, *defaults)
	m := &s.models[o.node]
	m.object = o
	for attribute := range s.inputs(o, classAttribute) { // Blender puts the custom properties of a bone there
		if v, ok := findProperty(attribute.Node, tagProperty); ok {
			m.readTag(v)
		}
	}
	m.readProperties(o.Node)
	subtype := o.subtype()
	node := gather.Node{
		Name:   o.name(),
		Parent: parent,
		Tag:    m.tag,
		Joint:  subtype == "LimbNode" || subtype == "Limb" || subtype == "Root",
	}
	node.LooksAlongX = subtype == "Camera"
	if m.tagged {
		node.Tag = node.Name
	}
	if uint64(m.rotationOrder) < uint64(len(rotationOrders)) && uint64(m.inheritType) < uint64(len(inheritTypes)) {
		m.order = rotationOrders[m.rotationOrder]
		node.Inherit = inheritTypes[m.inheritType]
	} else {
		node.Err = diag.Errorf("damaged file", "its rotation order (%d) or inherit type (%d) is not one that FBX has",
			m.rotationOrder, m.inheritType).
			At(node.Name).Fixf("export the file again")
	}
	node.Rest = m.trs()
	node.Pivot = gather.PivotOf(m.values[rotationPivot], m.values[scalingPivot], m.values[scalingOffset], m.values[scaling])
	if !s.options.ClipsOnly {
		s.addDetails(&node, m)
	}
	s.source.Nodes = append(s.source.Nodes, node)
}

func (m *modelNode) readProperties(owner record.Node) {
	for name, v := range properties(owner) {
		switch string(name) {
		case "RotationOrder":
			m.rotationOrder = v.Int()
		case "RotationActive":
			m.rotationActive = v.Flag()
		case "RotationSpaceForLimitOnly":
			m.forLimitsOnly = v.Flag()
		case "InheritType":
			m.inheritType = v.Int()
		case "QuaternionInterpolate":
			m.byQuaternions = v.Flag()
		case "GeometricTranslation":
			m.geometric.translation = vector(v)
		case "GeometricRotation":
			m.geometric.rotation = vector(v)
		case "GeometricScaling":
			m.geometric.scaling = vector(v)
		case "Visibility":
			m.invisible = !v.Flag()
		case "Visibility Inheritance":
			m.ownVisibility = !v.Flag()
		case "Show":
			m.notShown = !v.Flag()
		case "MaxHandle":
			m.fromMax = true
		case tagProperty:
			m.readTag(v)
		case "UDP3DSMAX":
			m.readMaxProperties(v)
		default:
			if c, ok := channelOf(name); ok {
				m.values[c] = vector(v)
			}
		}
	}
}

const tagProperty = "treat_as_tag"

func (m *modelNode) readTag(v record.Values) {
	if v.AtText() {
		m.tag = v.Text()
	} else {
		m.tagged = v.Flag()
	}
}

// readMaxProperties reads the user-defined properties of 3ds Max, which are lines of "key = value".
func (m *modelNode) readMaxProperties(v record.Values) {
	for line := range strings.Lines(string(v.Bytes())) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == tagProperty {
			m.tag = v.Decode([]byte(strings.Trim(value, " \t\r\n\"")))
		}
	}
}

func (m *modelNode) geometricMatrix() geom.Affine {
	return geom.TRS{T: m.geometric.translation, R: geom.Euler(m.geometric.rotation, geom.XYZ), S: m.geometric.scaling}.Affine()
}

// inheritedState is what a node's ancestors decide for its mesh.
type inheritedState struct {
	invisible, inHiddenLayer bool
	// lodLevel is one more than the level in a LOD group.
	lodLevel int
}

func (s *scene) inheritedStates() []inheritedState {
	states := make([]inheritedState, len(s.models))
	for i := range s.objects {
		if layer := &s.objects[i]; layer.class == classDisplayLayer && layer.number("Show", 1) == 0 {
			for member := range s.inputs(layer, classModel) {
				if member.node >= 0 {
					states[member.node].inHiddenLayer = true
				}
			}
		}
	}
	for n := range s.models {
		m := &s.models[n]
		state := &states[n]
		if state.lodLevel > 0 { // the group shows one level at a time, and has hidden the others
			m.invisible, m.notShown = false, false
			m.isLODLevel = true
		}
		s.source.Nodes[n].Invisible = m.invisible
		s.source.Nodes[n].OwnVisibility = m.ownVisibility
		state.invisible = m.invisible
		if parent := s.source.Nodes[n].Parent; parent != model.None {
			above := states[parent]
			state.invisible = state.invisible || above.invisible && !m.ownVisibility
			// Maya's layers hide all below their members; those of 3ds Max do not.
			state.inHiddenLayer = state.inHiddenLayer || above.inHiddenLayer && !m.fromMax
			if state.lodLevel == 0 {
				state.lodLevel = above.lodLevel
			}
		}
		if m.subtype() == "LodGroup" {
			level := 0
			for child, property := range s.inputs(m.object, classModel) {
				if len(property) == 0 && child.node >= 0 {
					level++
					states[child.node].lodLevel = level
				}
			}
		}
	}
	return states
}
