package export

import (
	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/lockfile"
	"github.com/rigbuild/rigbuild/internal/passes/edit"
	"github.com/rigbuild/rigbuild/internal/passes/lod"
	"github.com/rigbuild/rigbuild/internal/passes/mirror"
	"github.com/rigbuild/rigbuild/passes/model"
	"github.com/rigbuild/rigbuild/passes/optimize"
	"github.com/rigbuild/rigbuild/rules"
)

// Input is an export's files, by content, and its settings. All of it is in the key of the pipeline.
type Input struct {
	Source      GatherInput
	ClipFiles   []ClipFile
	Retargeting Retargeting
	Settings    Settings
	Naming      Naming
	// Takes is nil unless ClipFiles were chosen with a ClipIndex.
	Takes *TakeChoice
	// Lock is nil without a skeleton lock.
	Lock *lockfile.Order
	// MaterialRules are empty for a format with no materials.
	MaterialRules MaterialRules
	// OutputDepth counts the folders between the parent of rules.SharedFolder and the output, if textures are shared.
	OutputDepth int
}

// Scene is the current state of an export. It holds one version of each part, so a step that replaces the
// geometry, skin, rig or a clip does so for every later step, for --verify and for inspect.
type Scene struct {
	Settings *Settings

	// Names are in the source's spelling, which settings and locks use. FinalNames are those to write.
	Names, FinalNames engine.Value[model.Names]
	Rig               engine.Value[model.Rig]
	Geometry          engine.Value[model.Geometry]
	Skin              engine.Value[model.Skin]
	Materials         engine.Value[model.Materials]
	Details           engine.Value[model.Details]
	// Morphs is absent if there are none.
	Morphs engine.Value[model.Morphs]
	// Placements are to be applied to the UVs by a format with no materials.
	Placements []model.Placement
	// Clips has one with no name if there is no animation.
	Clips []Clip
	// Edits holds the settings that name bones, as indices of Rig.
	Edits edit.Resolved
	// ChainsJSON is absent unless the settings ask for chains.
	ChainsJSON engine.Blob

	// Size is the diagonal of the saved pose, and MaxError the allowed error. Both are in metres.
	Size            float64
	MaxError        model.Length
	InfluenceBounds engine.Value[optimize.InfluenceBounds]
	// Unpruned lists the nodes that survived pruning, and Kept those of them that may not collapse.
	Unpruned, Kept []int32
	Plan           engine.Value[optimize.Plan]
	Binding        engine.Value[optimize.Binding]
	Probes         engine.Value[optimize.Probes]

	// Output is the written file.
	Output Linked
	// SharedFiles are those that it refers to.
	SharedFiles []rules.SharedFile

	in        *Input
	format    *Format
	source    sourceFacts
	clipFiles []sourceFile
	// takes are what Clips are cut from.
	takes        []take
	labelled     labelled
	chainsScript engine.Blob
	// sides is absent unless a clip is mirrored, and root is nil unless root_motion names one.
	sides engine.Value[mirror.Map]
	root  *edit.Root
	// generated describes the LODs of generate_lods.
	generated []lod.Outcome
	// live marks the influences of Skin that some vertex uses.
	live engine.Value[[]bool]
	// hidesMeshes is set if the clips hide or show meshes, and the format can too.
	hidesMeshes bool
	// nothingLeft is the source's error unless a clip shows one of its hidden meshes.
	nothingLeft error
	morphBounds engine.Value[[]optimize.MorphBounds]
	blends      engine.Value[optimize.BlendPairs]
	layout      Layout
	verifying   bool
	verified    *verified
}

// sourceFacts is what a few steps need of the source as it was before any edit. It has no geometry, and only
// find_bind_pose and the steps that find the skeleton may read its skin.
type sourceFacts struct {
	names         engine.Value[model.Names]
	rig           engine.Value[model.Rig]
	skin          engine.Value[model.Skin]
	clips         []engine.Value[model.Clip]
	metresPerUnit float64
	nodes         int
	up            model.UpGuess
	// mappingWarnings are shown only for a format with no materials.
	mappingWarnings []diag.Message
	// leftOut is as Gathered.LeftOut.
	leftOut []diag.Message
}

// Clip is a clip as it is to be exported.
type Clip struct {
	edit.Chosen
	// Samples is absent for the saved pose.
	Samples engine.Value[model.Clip]
	// Keys are the samples after reduction.
	Keys engine.Value[optimize.Keys]

	motion  engine.Value[optimize.Motion]
	poses   engine.Value[[]lod.Pose]
	weights reducedWeights
	spreads engine.Value[[]optimize.Spread]
	file    engine.File
}

func newScene(in *Input, format *Format) *Scene {
	return &Scene{Settings: &in.Settings, in: in, format: format}
}

// stillClip is the saved pose, for one frame.
func stillClip() *model.Clip { return &model.Clip{Frames: 1, Rate: 30} }

// same returns an input itself if a pass left it alone, so that it is neither hashed nor stored again.
func same[T any](input engine.Value[T], output *T) engine.Value[T] {
	if input.Get() == output {
		return input
	}
	return engine.Make(output)
}

func getAll[T any](values []engine.Value[T]) []*T {
	all := make([]*T, len(values))
	for i, value := range values {
		all[i] = value.Get()
	}
	return all
}
