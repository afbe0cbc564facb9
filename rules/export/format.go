package export

import (
	"fmt"
	"slices"
	"sync"

	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/lockfile"
	"github.com/rigbuild/rigbuild/passes/geom"
	"github.com/rigbuild/rigbuild/passes/model"
	"github.com/rigbuild/rigbuild/passes/optimize"
	"github.com/rigbuild/rigbuild/rules"
)

// Format is a kind of output file. Once it is registered, it has a block type, `export -o`, --verify, skeleton
// locks and chain files.
type Format struct {
	// Name is that of its block type and of its pipeline, and Help describes the block.
	Name, Help string
	// Extension is in lower case, with its dot.
	Extension string
	// Identity must change whenever the format's code does. Without one, any change to the executable counts.
	Identity string

	// Profile says how the format stores and interpolates values.
	Profile *optimize.Profile
	Limits  Limits

	// LayOut arranges the vertices of a scene that has its Binding. It runs while the clips' keys are reduced.
	LayOut func(*engine.Task, *Scene) (Layout, error)
	// NewPlayer decodes a file.
	NewPlayer func(file []byte) (Player, error)
	// Sizes says about how many bytes each named part of a file takes, for a budget's message. It is optional.
	Sizes func(file []byte) (map[string]int, error)

	key      func() formatKey
	pipeline *engine.Pass[pipelineInput, Result]
}

// Limits says what a format can hold.
type Limits struct {
	// Frames and Keys are the most in one file, or 0 for any number.
	Frames, Keys int
	// WideWeights is set if it writes a batch's Further weights.
	WideWeights bool
	// Precision names, in messages, what limits the format's accuracy. It is optional.
	Precision string
	// Materials is set if the format describes materials. Without it, Maya's default material is left out.
	Materials bool
	// Morphs is set if it holds morph targets. Without it, they are applied at their saved weights.
	Morphs bool
	// AnimGroups is set if it writes anim_group blocks, and SpareJoints if it obeys keep_joints.
	AnimGroups, SpareJoints bool
	// Hierarchy is set if it keeps all the source's nodes, unless the settings say flatten.
	Hierarchy bool
	// Compression is set if it obeys that setting, as glb does.
	Compression bool
}

// Influences returns the most weights on a vertex.
func (l *Limits) Influences() int {
	if l.WideWeights {
		return model.MaxWideWeights
	}
	return model.MaxWeights
}

// Layout is a scene's meshes as one format stores them.
type Layout interface {
	// Link writes the file, in a pass whose input holds the scene's Linkable.
	Link(*engine.Task, *Scene) (Linked, error)
}

// Player poses a decoded file. It must be safe for concurrent use.
type Player interface {
	// Pose takes a frame that counts from the clip's start. A file with no animation has one clip.
	Pose(clip int, frame float64) Pose
}

// Pose is a file's model at one time, in model space and the file's unit.
type Pose struct {
	Bones, Tags []geom.Affine
	// Skins has, for each skin, the matrices that move stored vertices.
	Skins [][]geom.Affine
	// Weights returns the weights of the morph targets under each of Bones. It is nil in a format that has none.
	Weights func() [][]float32
	// Vertices returns the posed positions of LOD 0, in the file's order.
	Vertices func() []geom.Vec3
}

// formatKey stands for a format in the key of a step.
type formatKey struct{ Name, Code string }

func (k formatKey) format() *Format {
	all := Formats()
	return all[slices.IndexFunc(all, func(f *Format) bool { return f.Name == k.Name })]
}

func (k formatKey) profile() *optimize.Profile { return k.format().Profile }

var (
	formatsMu sync.RWMutex
	formats   []*Format
)

func init() {
	Register(X42)
	Register(GLB)
}

// Register adds a format. Call it before builtin.Rules. It panics if the format is incomplete, or if its name
// or extension is taken.
func Register(f *Format) {
	if f.Name == "" || f.Profile == nil || f.LayOut == nil || f.NewPlayer == nil {
		panic(fmt.Sprintf("export: the format %q needs a Name, a Profile, LayOut and NewPlayer", f.Name))
	}
	if f.Extension == "" || f.Extension != ExtensionOf(f.Extension) {
		panic(fmt.Sprintf("export: the extension %q must be a dot and a word in lower case", f.Extension))
	}
	formatsMu.Lock()
	defer formatsMu.Unlock()
	if slices.ContainsFunc(formats, func(other *Format) bool { return other.Extension == f.Extension }) {
		panic(fmt.Sprintf("export: two formats have the extension %q", f.Extension))
	}
	f.key = sync.OnceValue(func() formatKey {
		if f.Identity != "" {
			return formatKey{f.Name, f.Identity}
		}
		return formatKey{f.Name, engine.IdentityOf(f.LayOut).String()}
	})
	f.pipeline = engine.NewPipeline(f.Name, f.runPipeline)
	formats = append(formats, f)
}

// Formats lists the registered formats, in the order of their registration.
func Formats() []*Format {
	formatsMu.RLock()
	defer formatsMu.RUnlock()
	return slices.Clip(formats)
}

// Result is what an export writes.
type Result struct {
	// Files has the main output and then, if the settings ask for chains, their JSON and their script.
	Files   []engine.Blob
	Shared  []rules.SharedFile
	Stats   Stats
	Summary string
	// Order is set if there is a skeleton lock.
	Order *lockfile.Order
}

type pipelineInput struct {
	Input
	Format formatKey
	Verify bool
}

// Write exports in one cached pipeline, so that an unchanged export costs one look-up.
func (f *Format) Write(t *engine.Task, in *Input) (Result, error) {
	return f.pipeline.Run(t, pipelineInput{*in, f.key(), t.Verifying()})
}

func (f *Format) runPipeline(t *engine.Task, in *pipelineInput) (Result, error) {
	s := newScene(&in.Input, f)
	s.verifying = in.Verify
	if err := s.export(t.About(in.Source.Source)); err != nil {
		return Result{}, err
	}
	out := &s.Output
	result := Result{Files: []engine.Blob{out.File}, Stats: out.Stats, Summary: out.Stats.String(), Order: out.Order}
	result.Shared = s.SharedFiles
	if s.ChainsJSON.Present() {
		result.Files = append(result.Files, s.ChainsJSON, s.chainsScript)
	}
	result.Summary += s.lodSummary()
	if s.verified != nil {
		result.Summary += "; " + s.verified.roundedUp(out.Stats.Resolution).String()
	}
	return result, nil
}

// Run exports with the same cached steps as Write, and returns the final scene, for commands that look into it.
func (f *Format) Run(t *engine.Task, in *Input) (*Scene, error) {
	s := newScene(in, f)
	if err := s.export(t.About(in.Source.Source)); err != nil {
		return nil, err
	}
	return s, nil
}
