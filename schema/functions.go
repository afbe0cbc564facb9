package schema

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/text/unicode/norm"
)

// functions are the pure ones that every file may call.
var functions = sync.OnceValue(func() map[string]function.Function {
	return map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "can": tryfunc.CanFunc, "ceil": stdlib.CeilFunc, "coalesce": stdlib.CoalesceFunc,
		"compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc,
		"element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "floor": stdlib.FloorFunc, "format": stdlib.FormatFunc,
		"formatlist": stdlib.FormatListFunc, "join": stdlib.JoinFunc, "keys": stdlib.KeysFunc, "length": stdlib.LengthFunc,
		"lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc, "merge": stdlib.MergeFunc, "min": stdlib.MinFunc,
		"range": stdlib.RangeFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc, "regexreplace": stdlib.RegexReplaceFunc,
		"replace": stdlib.ReplaceFunc, "reverse": stdlib.ReverseListFunc, "setsubtract": stdlib.SetSubtractFunc,
		"setunion": stdlib.SetUnionFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "split": stdlib.SplitFunc,
		"substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc, "trimprefix": stdlib.TrimPrefixFunc, "trimspace": stdlib.TrimSpaceFunc,
		"trimsuffix": stdlib.TrimSuffixFunc, "try": tryfunc.TryFunc, "upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc,
		"zipmap": stdlib.ZipmapFunc, "basename": textFunction(path.Base), "dirname": textFunction(path.Dir), "stem": textFunction(Stem),
	}
})

// newContext has all the functions in one table, where HCL looks for what a misspelt name may mean.
func newContext(files Lister, pkg string) *hcl.EvalContext {
	ctx := &hcl.EvalContext{Functions: maps.Clone(functions())}
	ctx.Functions["glob"] = globFunction(files, pkg)
	return ctx
}

// Functions lists the functions that a BUILD file may call.
func Functions() []string {
	return slices.Sorted(slices.Values(append(slices.Collect(maps.Keys(functions())), "glob")))
}

// Stem returns a file's name without its folder and its last extension.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func textFunction(convert func(string) string) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "path", Type: cty.String}}, Type: function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			return cty.StringVal(convert(args[0].AsString())), nil
		},
	})
}

// Lister returns the files in a folder of the workspace and in those below it, to a depth or, if that is
// negative, all of them. They are relative to the folder. A folder that does not exist has none.
type Lister func(dir string, depth int) ([]string, error)

// globFunction is glob(patterns, [excluded]). Each is a pattern or a list of them.
func globFunction(files Lister, pkg string) function.Function {
	g := &globber{files, pkg, map[listingKey][]listed{}}
	return function.New(&function.Spec{
		Params:   []function.Parameter{{Name: "patterns", Type: cty.DynamicPseudoType}},
		VarParam: &function.Parameter{Name: "excluded", Type: cty.DynamicPseudoType},
		Type:     function.StaticReturnType(cty.List(cty.String)),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if len(args) > 2 {
				return cty.NilVal, fmt.Errorf("it takes patterns and, optionally, patterns to leave out; put several in a list")
			}
			var lists [2][]string
			for i, arg := range args {
				if arg.Type() == cty.String {
					arg = cty.TupleVal([]cty.Value{arg})
				}
				if err := new(member).assign(reflect.ValueOf(&lists[i]).Elem(), arg, pkg); err != nil {
					return cty.NilVal, function.NewArgError(i, err)
				}
			}
			found, err := g.glob(lists[0], lists[1])
			if len(found) == 0 {
				return cty.ListValEmpty(cty.String), err
			}
			values := make([]cty.Value, len(found))
			for i, name := range found {
				values[i] = cty.StringVal(name)
			}
			return cty.ListVal(values), err
		},
	})
}

// globber lists each folder once, since a file may have a glob for each of thousands of rigs in one folder.
type globber struct {
	files    Lister
	pkg      string
	listings map[listingKey][]listed
}

type listingKey struct {
	dir   string
	depth int
}

// listed is a file's name, and that name as patterns see it.
type listed struct{ name, folded string }

// fold lets patterns ignore the case of file names on every system, so that *.fbx finds Run.FBX.
func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// list is in the order of the folded names.
func (g *globber) list(key listingKey) ([]listed, error) {
	if listing, ok := g.listings[key]; ok {
		return listing, nil
	}
	names, err := g.files(key.dir, key.depth)
	if err != nil {
		return nil, err
	}
	listing := make([]listed, len(names))
	for i, name := range names {
		listing[i] = listed{name, fold(name)}
	}
	slices.SortFunc(listing, func(a, b listed) int { return strings.Compare(a.folded, b.folded) })
	g.listings[key] = listing
	return listing, nil
}

// plainStart is the text that every name which fits a pattern starts with. It leaves out a last slash,
// since "a/**" fits "a".
func plainStart(pattern string) string {
	if i := strings.IndexAny(pattern, `*?[{\`); i >= 0 {
		return strings.TrimSuffix(pattern[:i], "/")
	}
	return pattern
}

func (g *globber) glob(patterns, excluded []string) (found []string, err error) {
	for _, pattern := range slices.Concat(patterns, excluded) {
		if !doublestar.ValidatePattern(pattern) {
			return nil, fmt.Errorf("%q is not a valid pattern", pattern)
		}
	}
	var excludedPatterns []string
	excludedNames := map[string]bool{}
	for _, pattern := range excluded {
		if pattern = strings.ToLower(pattern); plainStart(pattern) == pattern {
			excludedNames[pattern] = true
		} else {
			excludedPatterns = append(excludedPatterns, pattern)
		}
	}
	isExcluded := func(name string) bool {
		return excludedNames[name] || slices.ContainsFunc(excludedPatterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
	}
	for _, pattern := range patterns {
		base, rest := doublestar.SplitPattern(pattern)
		depth := strings.Count(rest, "/")
		if strings.Contains(rest, "**") {
			depth = -1
		}
		listing, err := g.list(listingKey{path.Join(Folder(g.pkg), base), depth})
		if err != nil {
			return nil, fmt.Errorf("in %q, %w", pattern, err)
		}
		rest = strings.ToLower(rest)
		start := plainStart(rest)
		first, _ := slices.BinarySearchFunc(listing, start, func(file listed, start string) int { return strings.Compare(file.folded, start) })
		for _, file := range listing[first:] {
			if !strings.HasPrefix(file.folded, start) {
				break
			}
			if !doublestar.MatchUnvalidated(rest, file.folded) {
				continue
			}
			if full := path.Join(base, file.name); !isExcluded(fold(full)) {
				if full[0] == ':' { // it would read as a label
					full = "./" + full
				}
				found = append(found, norm.NFC.String(full))
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found), nil
}
