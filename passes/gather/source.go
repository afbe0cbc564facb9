// Package gather turns a source file into a model.Scene. A Reader for each format reports what the
// file holds as a Source; the rules that all formats share are then applied here, once.
//
// Gathering is naive: every transform that matters becomes a node, and later passes remove the excess.
package gather

import (
	"encoding/json"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
)

// Reader reads one format.
type Reader struct {
	// Name is the format's name in messages.
	Name string
	// Extensions are in lower case, with the dot.
	Extensions []string
	// Identity stands for the code of a reader from outside this module, and must change when it does.
	// Left empty there, the executable's is used.
	Identity string
	// Read must be a pure function of the request. It must not modify req.Data, and may keep parts of it.
	Read func(req *Request) (*Source, error)
	// Refer, if set, opens the files that Read would, with as little other work as it can. It spares
	// remote execution a trip for each that the worker would have to ask for.
	Refer func(req *Request)
}

// Request is what a Reader is given.
type Request struct {
	Data    []byte
	Files   Files
	Options Options
	Log     *diag.Log
}

// Files opens the files that a source refers to, and records them as inputs of the step.
// Paths are relative to the source's folder, with forward slashes.
type Files interface {
	// ReadFile fails with fs.ErrNotExist if there is no such file.
	ReadFile(path string) ([]byte, error)
	// FindSuffix lists the files that share the most trailing elements with a path from another machine.
	FindSuffix(path string) ([]string, error)
}

// FromZUp is the Source.Axes of a scene with Z up, whose front is -Y.
var FromZUp = geom.Affine{X: geom.Vec3{X: 1}, Y: geom.Vec3{Z: -1}, Z: geom.Vec3{Y: 1}}

// Source is a file's content in the file's own units and axes.
type Source struct {
	// MetresPerUnit is the unit of all positions, translations and matrices. Gathering converts nodes and clips to
	// metres. It leaves vertices as they are, and scales their influences.
	MetresPerUnit float64
	// Axes turns the file's axes into right-handed ones with Y up and +Z front. It may mirror, but not
	// scale or translate. The zero value stands for the identity.
	Axes geom.Affine
	// Up is for formats that do not record their axes.
	Up model.UpGuess
	// MergeErrors makes one error of those of all the meshes and nodes that stop the export. If it is nil, the first is reported.
	MergeErrors func(errs []error) error
	// ObjectsUp helps to fit clip files from one exporter to a rig from another.
	ObjectsUp model.UpAxis
	// ScalesToCentimetres is set if the exporter may have scaled the top nodes by 100, to go from metres to the file's unit.
	ScalesToCentimetres bool
	// Rate is the file's frames a second; 0 if it does not say.
	Rate float64
	// MayaRules chooses Maya's meaning of lods = "auto": a mesh name ending _<n> is LOD n.
	MayaRules bool

	Nodes     []Node // in the file's order, except that parents come before their children
	Meshes    []Mesh
	Materials []Material
	Takes     []Take
	// Binds holds the joints of a clip file's largest skin, if the reader can list them. They show its bind pose.
	Binds   []Joint
	LookAts []LookAt
	// Morphs is filled through AddMorphs, in a clip file too.
	Morphs       []Morph
	morphTargets int
	// MaterialLibrary is for a reader whose materials have JSON.
	MaterialLibrary *model.MaterialLibrary

	// MatchedPrefixes lists the keys of path_map that start a path in the file.
	MatchedPrefixes []string
	// Extras holds the scene's custom properties as JSON.
	Extras json.RawMessage
	// HivePreset is the naming preset saved on a Hive rig.
	HivePreset string
	// NotCarried names what else the file holds that no output takes ("2 lights", "3 morph targets").
	NotCarried []string
}

// CauseMapping is the cause of a warning that textures need more than the first set of UVs as it is gathered.
const CauseMapping = "texture mapping"

// Inherit says how a node takes its parent's scale. Its position always follows that scale.
type Inherit uint8

const (
	// InheritAll is the plain product of matrices: glTF, Maya's transforms, FBX's RSrs.
	InheritAll Inherit = iota
	// IgnoreParentScale undoes the parent's own scale: Maya's segment scale compensation, FBX's Rrs.
	IgnoreParentScale
	// ScaleAlongOwnAxes applies the parent's scale along the child's axes, with no shear: FBX's RrSs.
	ScaleAlongOwnAxes
)

// Node is one transform. An instance is a node of its own.
type Node struct {
	Name   string // may be empty or repeated
	Parent int    // model.None for a root
	// Number is one more than the file's own index for the node, if it has one. It names an unnamed node.
	Number int
	// Rest is the local transform that the file was saved with. Fold pivots and pre-rotations into it.
	Rest geom.TRS
	// Matrix replaces Rest for a node whose transform may hold shear. Such a node and its children must
	// inherit all, and it is animated through NodeMotion.Matrices.
	Matrix  *geom.Affine
	Inherit Inherit
	// Joint marks skeleton nodes. Nodes that a skin uses are marked for you.
	Joint bool
	// Invisible is set if the node's own setting hides it and all below it, and OwnVisibility if its parent's does not.
	Invisible, OwnVisibility bool
	// Tag is the node's treat_as_tag property.
	Tag string
	// LooksAlongX marks a camera that looks along +X, as FBX's do. Its tag is turned to look along -Z.
	LooksAlongX bool
	// Extras holds the node's other custom properties as JSON; see Properties.
	Extras json.RawMessage
	// Camera and Light have their lengths in the file's unit.
	Camera *model.Camera
	Light  *model.Light
	// Pivot is the point of the node's own space that it turns about. It changes nothing about Rest.
	Pivot geom.Vec3
	// Control marks a node that only serves to animate a rig. It is exported only if something else needs it.
	Control bool
	// Hive is the joint's Hive metadata, if it has any. Its Node field is ignored.
	Hive *model.HiveJoint
	// Err says why the node's transform cannot be evaluated. It is raised only if the node matters.
	Err error
}

// Mesh is one shape under one node. Instances may share their slices, which are never modified.
type Mesh struct {
	// Name is the shape's name, which may give its LOD.
	Name string
	Node int
	// Extras holds the shape's custom properties as JSON.
	Extras json.RawMessage
	// Hidden is set if the shape is invisible in the saved pose, through itself, an ancestor or a layer.
	Hidden bool
	// AlwaysHidden is set too if it would be so even with all its nodes shown.
	AlwaysHidden bool
	// LODGroupLevel is one more than the level that a LOD group gives the mesh; 0 outside any group.
	LODGroupLevel int
	// Morphs comes from Source.AddMorphs.
	Morphs model.MorphRange
	// Load is called once, only if the mesh is to be exported, and perhaps at the same time as other
	// meshes' Load and any take's Sample. So a mesh that is left out costs nothing and cannot fail.
	Load func(log *diag.Log) (*Shape, error)
}

// Shape is the content of a Mesh.
type Shape struct {
	// Matrix takes the vertices to the space of the mesh's node (FBX's geometric transform); nil for none.
	// Skinned vertices ignore it; those with no weight use it and follow the mesh's node.
	Matrix *geom.Affine
	// Joints are the influences that Part.Weights refer to.
	Joints []Joint
	Parts  []Part
}

// Joint is an influence of a skin: a vertex, as stored, is posed by world(Node) · Matrix.
type Joint struct {
	Node   int
	Matrix geom.Affine
}

// Part is the triangles of a Shape that share a material.
type Part struct {
	// Surface is the surface's name; empty for the mesh's.
	Surface string
	// Material is an index into Source.Materials, or model.None.
	Material int
	// Vertices need not be welded. Missing normals are computed flat, as glTF asks; a format with
	// smoothing rules goes through package polygon. v runs down the image: give 1 - v for Maya and FBX.
	model.Vertices
	// Indices are counter-clockwise triangles. They are range-checked for you, and need not use every vertex.
	Indices []uint32
	// Deltas holds the targets of the mesh's Morphs. The vertices are as they are with all weights at 0.
	Deltas model.Deltas
	// Weights is nil for a rigid part.
	Weights *Weights
	// Rows gives each vertex its row of Weights; nil if vertex i has row i.
	Rows []uint32
}

// Weights is a table of raw weights, which parts may share. A row may be of any length, in any order,
// repeat a joint, hold zeros and total anything; all that is dealt with here, as are bad numbers.
type Weights struct {
	// Row r is entries Starts[r] to Starts[r+1] or, if Starts is nil, the r-th run of Stride entries.
	Starts []uint32
	Stride int
	Joints []uint32 // indices into Shape.Joints
	Values []float32
}

// Material is one of the file's materials.
type Material struct {
	Name string
	// ShaderName is the shaderName property, which overrides Name.
	ShaderName string
	// Default marks the material that the authoring program gives to faces that were assigned none.
	// Unless the settings list exclude_materials, faces that have it are left out. Only Maya has one.
	Default bool
	model.Material
}

// Take is one animation.
type Take struct {
	Name       string
	Start, End float64 // seconds
	// Rate is the take's own frames a second; 0 for the source's.
	Rate float64
	// Sample evaluates the take. It may be called at the same time as other takes' Sample, and is called
	// again with more times if it notes keys between them.
	Sample func(s *Sampling) error
	// KeyRange, if set, is called after Sample. Cuts may reach any key, and motion that is left out is reported.
	KeyRange func() KeyRange
	// Keyed lists the nodes that the take has keys for, in a format whose takes leave the others to any take that
	// plays at the same time. It is nil where a take poses the whole scene.
	Keyed []int
	// OnlyMorphs marks a take that a format with no morph targets leaves out.
	OnlyMorphs bool
	// OnlyVisibility does the same for animated visibility.
	OnlyVisibility bool
}

// Sampling is a request to evaluate a take.
type Sampling struct {
	// Times are rising seconds, on the same clock as Take.Start.
	Times []float64
	// Wanted says for each node whether it matters. It holds the ancestors of every wanted node.
	// At first all nodes without an Err are wanted; if that fails, only those that an export must have.
	Wanted []bool
	// Nodes is to be filled in. What is left empty stays at rest.
	Nodes []NodeMotion
	// Weights is to be filled in likewise, with a track for each of Source.Morphs.
	Weights [][]float32
	Log     *diag.Log
	// Shown is to be filled in likewise, with each node's own visibility where the take keys it.
	Shown [][]bool
	// Missed is to be given the keys of each curve, through NoteKeys, so that the error covers those between Times.
	Missed MissedKeys
	// Jumps is to be given the stepped keys of each curve, through its Note.
	Jumps Jumps

	vectors   []geom.Vec3f
	rotations []geom.Quatf
}

// Vectors returns room for a track of n positions or scales.
func (s *Sampling) Vectors(n int) []geom.Vec3f { return carve(&s.vectors, n) }

// Rotations returns room for a track of n rotations.
func (s *Sampling) Rotations(n int) []geom.Quatf { return carve(&s.rotations, n) }

// carve cuts n elements, of any content, from the spare capacity of an arena.
func carve[T any](arena *[]T, n int) []T {
	if cap(*arena)-len(*arena) < n {
		*arena = make([]T, 0, max(n, 2*cap(*arena), 1024))
	}
	start := len(*arena)
	*arena = (*arena)[:start+n]
	return (*arena)[start : start+n : start+n]
}

// NodeMotion is the local transform of a node through a take. Each slice is empty, or has one value
// for a constant, or one for each time. The slices are not modified, and are copied before the same
// Sampling is used again: take them from its Vectors and Rotations to avoid allocations.
type NodeMotion struct {
	model.Tracks // rotations must be of unit length; their signs do not matter
	// Matrices is used instead for a node that has a Matrix.
	Matrices []geom.Affine
}
