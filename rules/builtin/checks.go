package builtin

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/engine"
	"github.com/rigbuild/rigbuild/internal/readers/maya"
	"github.com/rigbuild/rigbuild/rules"
	"github.com/rigbuild/rigbuild/rules/export"
	"github.com/rigbuild/rigbuild/schema"
)

// CheckSettings judge an export once it is made, and so stay out of its key.
type CheckSettings struct {
	AcceptWarnings []string `attr:"accept_warnings" help:"Warnings with these causes become notes."`
	Budget         *Budget  `block:"budget" help:"An export that is over any of these fails."`
}

// Budget is the budget block.
type Budget struct {
	schema.Where
	Triangles *int `attr:"triangles" min:"0" shown:"any" help:"Of LOD 0, with each instance counted."`
	Vertices  *int `attr:"vertices" min:"0" shown:"any" help:"The same, after splits at seams."`
	Bones     *int `attr:"bones" min:"0" shown:"any" help:"After pruning and collapse."`
	Draws     *int `attr:"draws" min:"0" shown:"any" help:"LOD 0's groups or primitives."`
	Bytes     *int `attr:"bytes" min:"0" shown:"any" help:"The file's size, without shared textures."`
}

func (s *Settings) acceptList() rules.AcceptList {
	if len(s.AcceptWarnings) == 0 {
		return rules.AcceptList{}
	}
	return rules.AcceptList{Causes: s.AcceptWarnings, At: s.Position("accept_warnings")}
}

// checkBudget gives an error for each figure that is over its limit.
func (e *Export) checkBudget(run *rules.Run, out *export.Result) (err error) {
	budget := e.Settings.Budget
	if budget == nil {
		return nil
	}
	stats := &out.Stats
	var sizes []export.Part
	if budget.Bytes != nil && stats.Bytes > *budget.Bytes {
		sizes, err = e.Format.LargestParts(run.Task, out.Files[0])
	}
	for _, row := range []struct {
		name     string
		limit    *int
		figure   int
		heaviest []export.Part
		fix      string
	}{
		{"triangles", budget.Triangles, stats.Triangles, stats.Heaviest.Triangles, "simplify or exclude meshes"},
		{"vertices", budget.Vertices, stats.Vertices, stats.Heaviest.Vertices, "simplify or exclude meshes, remove hard edges and UV seams"},
		{"bones", budget.Bones, stats.Bones, stats.Heaviest.Bones, "remove bones in the source" + e.fewerBonesFix()},
		{"draws", budget.Draws, stats.Draws, stats.Heaviest.Draws, "join meshes and materials in the source, exclude meshes" + e.flattenFix()},
		{"bytes", budget.Bytes, stats.Bytes, sizes, "shrink or leave out those parts" + e.compressionFix()},
	} {
		if row.limit == nil || row.figure <= *row.limit {
			continue
		}
		limit := diag.Number(*row.limit)
		if at := budget.Position(row.name); at.File != "" {
			limit += " (" + at.File + ":" + strconv.Itoa(at.Line) + ")"
		}
		const text = "the %s is over budget: %s %s, and the limit is %s%s"
		fault := diag.Errorf("over budget", text, e.Format.Name, diag.Number(row.figure), row.name, limit, listParts(row.heaviest)).
			Fixf("%s, or raise the budget", row.fix)
		err = errors.Join(err, engine.At(e.Source.Path, fault))
	}
	return err
}

// flattenFix, like the two after it, offers a setting only if the format has it and it is not set yet.
func (e *Export) flattenFix() string {
	if e.Format.Limits.Hierarchy && !e.Settings.Flatten {
		return ", set flatten = true"
	}
	return ""
}

func (e *Export) fewerBonesFix() string {
	if e.Format.Limits.SpareJoints && e.Settings.KeepJoints {
		return ", set keep_joints = false" + e.flattenFix()
	}
	return e.flattenFix()
}

func (e *Export) compressionFix() string {
	if e.Format == export.GLB && e.Settings.Compression != "meshopt" {
		return `, set compression = "meshopt"`
	}
	return ""
}

func listParts(parts []export.Part) string {
	if len(parts) == 0 {
		return ""
	}
	items := make([]string, len(parts))
	for i, part := range parts {
		items[i] = part.Name + " (" + diag.Number(part.Amount) + ")"
	}
	return "; heaviest: " + strings.Join(items, ", ")
}

// entries lists the names and patterns that the export looked for in its source.
func (e *Export) entries(in *export.Input, stats *export.Stats) (entries []diag.Entry) {
	add := func(setting string, values ...string) {
		for _, value := range values {
			entries = append(entries, diag.Entry{Setting: setting, Value: value})
		}
	}
	add("exclude", e.Scene.Exclude...)
	if e.Scene.ExcludeMaterials != nil {
		add("exclude_materials", *e.Scene.ExcludeMaterials...)
	}
	add("path_map", slices.Sorted(maps.Keys(e.Scene.PathMap))...)
	if slices.Contains(maya.Reader.Extensions, in.Source.Format) {
		add("skin_through", e.Scene.SkinThrough...)
	}
	s := e.Settings
	add("keep_bones", s.KeepBones...)
	add("remove_weights", s.RemoveWeights...)
	add("materials", slices.Sorted(maps.Keys(s.Materials))...)
	for _, rule := range in.MaterialRules.Rules {
		add("material", rule.Pattern)
	}
	for _, block := range s.Replacements {
		add("replace", block.Pattern)
	}
	add("component_naming", byPrecedence(s.ComponentNaming)...)
	add("component_naming", byPrecedence(s.SourceComponentNaming)...)
	if stats.Clips == 0 {
		return entries
	}
	add("loop", s.Loop...)
	add("in_place", s.InPlace...)
	if s.Clips != nil {
		add("clips", *s.Clips...)
	}
	return entries
}
