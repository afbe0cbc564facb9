package schema

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/rigbuild/rigbuild/diag"
)

// resolver is a value written as text that is relative to its package.
type resolver interface {
	Resolve(text, from string) error
}

// isText reports whether a type is written as a string.
func isText(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return t.Kind() == reflect.String || pointer.Implements(reflect.TypeFor[resolver]()) || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// assign stores an HCL value in a field of the member, or in a part of one.
func (m *member) assign(to reflect.Value, value cty.Value, pkg string) error {
	t, kind := to.Type(), to.Kind()
	wrong := func() error { return fmt.Errorf("it must be a %s, not a %s", describe(t), value.Type().FriendlyName()) }
	if value.IsNull() || !value.IsKnown() {
		return fmt.Errorf("it must be a %s, not null", describe(t))
	}
	switch {
	case isText(t):
		text, err := convert.Convert(value, cty.String)
		if err != nil {
			return wrong()
		}
		return m.assignText(to, text.AsString(), pkg)
	case kind == reflect.Pointer:
		to.Set(reflect.New(t.Elem()))
		return m.assign(to.Elem(), value, pkg)
	case kind == reflect.Slice || kind == reflect.Array:
		if of := value.Type(); !of.IsTupleType() && !of.IsListType() && !of.IsSetType() {
			return wrong()
		}
		if kind == reflect.Slice {
			to.Set(reflect.MakeSlice(t, value.LengthInt(), value.LengthInt()))
		} else if value.LengthInt() != t.Len() {
			return fmt.Errorf("it must be a %s, not of %d", describe(t), value.LengthInt())
		}
		for i, element := range value.AsValueSlice() {
			if err := m.assign(to.Index(i), element, pkg); err != nil {
				return fmt.Errorf("in item %d, %w", i+1, err)
			}
		}
		return nil
	case kind == reflect.Map:
		if of := value.Type(); !of.IsObjectType() && !of.IsMapType() {
			return wrong()
		}
		to.Set(reflect.MakeMap(t))
		for key, element := range value.Elements() {
			entry := reflect.New(t.Elem()).Elem()
			if err := m.assign(entry, element, pkg); err != nil {
				return fmt.Errorf("in %q, %w", key.AsString(), err)
			}
			to.SetMapIndex(reflect.ValueOf(key.AsString()), entry)
		}
		return nil
	case kind == reflect.Bool:
		flag, err := convert.Convert(value, cty.Bool)
		if err != nil {
			return wrong()
		}
		to.SetBool(flag.True())
		return nil
	}
	number, err := convert.Convert(value, cty.Number)
	if err != nil {
		return wrong()
	}
	n, _ := number.AsBigFloat().Float64()
	return m.assignNumber(to, n)
}

func (m *member) assignText(to reflect.Value, text, pkg string) error {
	if list, ok := m.tag.Lookup("oneof"); ok && !slices.Contains(strings.Split(list, "|"), text) {
		return fmt.Errorf("%q is not one of %s; %s", text, strings.ReplaceAll(list, "|", ", "), diag.Suggest(text, strings.Split(list, "|")))
	}
	switch target := to.Addr().Interface().(type) {
	case resolver:
		to.SetZero()
		return target.Resolve(text, pkg)
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(text))
	}
	to.SetString(text)
	return nil
}

func (m *member) assignNumber(to reflect.Value, n float64) error {
	limit := func(name string, otherwise float64) float64 {
		if limit, err := strconv.ParseFloat(m.tag.Get(name), 64); err == nil {
			return limit
		}
		return otherwise
	}
	if lo, hi := limit("min", -1e9), limit("max", 1e9); !(n >= lo && n <= hi) {
		return fmt.Errorf("it must be from %.10g to %.10g, not %.10g", lo, hi, n)
	}
	if to.CanFloat() {
		to.SetFloat(n)
		return nil
	}
	if n != math.Trunc(n) {
		return fmt.Errorf("it must be a whole number, not %g", n)
	}
	to.SetInt(int64(n))
	return nil
}

// describe names a type for users.
func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case isText(t) && kind == reflect.Struct:
		return strings.ToLower(t.Name())
	case isText(t):
		return "string"
	case kind == reflect.Pointer:
		return describe(t.Elem())
	case kind == reflect.Slice:
		return "list of " + plural(t.Elem())
	case kind == reflect.Array:
		return fmt.Sprintf("list of %d %s", t.Len(), plural(t.Elem()))
	case kind == reflect.Map:
		return "map of " + plural(t.Elem())
	case kind == reflect.Bool:
		return "bool"
	case kind == reflect.Float64:
		return "number"
	}
	return "whole number"
}

func plural(t reflect.Type) string {
	noun, of, compound := strings.Cut(describe(t), " of ")
	if compound {
		return noun + "s of " + of
	}
	return noun + "s"
}

// setText reads an HCL value or a bare word. For a list, a bare word is its one item.
func (m *member) setText(block reflect.Value, text, pkg string) error {
	to, value, t := block.FieldByIndex(m.index), cty.StringVal(text), m.typ
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if strings.HasPrefix(text, `"`) || !isText(t) && (strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{")) {
		expression, problems := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
		if !problems.HasErrors() {
			value, problems = expression.Value(bareWords(expression))
		}
		if problems.HasErrors() {
			return errors.New(strings.ToLower(problems[0].Summary) + ": " + problems[0].Detail)
		}
	}
	if t.Kind() == reflect.Slice && value.Type() == cty.String {
		value = cty.TupleVal([]cty.Value{value})
	}
	return m.assign(to, value, pkg)
}

// bareWords lets a word stand for itself inside a list, since shells eat quotes.
func bareWords(expression hcl.Expression) *hcl.EvalContext {
	ctx := &hcl.EvalContext{Variables: map[string]cty.Value{}}
	for _, variable := range expression.Variables() {
		ctx.Variables[variable.RootName()] = cty.StringVal(variable.RootName())
	}
	return ctx
}

// Set applies "name=value" to the first of some blocks that has the attribute. They are pointers to structs.
// One inside a nested block is "block.name", or "block.label.name". Paths are relative to the package pkg.
func Set(assignment, pkg string, blocks ...any) error {
	name, text, ok := strings.Cut(assignment, "=")
	if !ok {
		return fmt.Errorf("%q is not NAME=VALUE", assignment)
	}
	name = strings.TrimSpace(name)
	first, _, _ := strings.Cut(name, ".")
	var known []string
	for _, block := range blocks {
		value := reflect.ValueOf(block).Elem()
		s := shapeOf(value.Type())
		if s.member(first) != nil {
			if err := s.set(value, name, strings.TrimSpace(text), pkg); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return nil
		}
		known = append(known, s.names()...)
	}
	return fmt.Errorf("there is no setting %q; %s", first, diag.Suggest(first, known))
}

func (s *shape) names() (names []string) {
	for _, m := range s.members {
		names = append(names, m.name)
	}
	return names
}

func (s *shape) set(block reflect.Value, name, text, pkg string) error {
	name, rest, deeper := strings.Cut(name, ".")
	m := s.member(name)
	switch {
	case m == nil:
		return fmt.Errorf("there is no setting %q; %s", name, diag.Suggest(name, s.names()))
	case m.nested == nil && deeper:
		return fmt.Errorf("%s is not a block", name)
	}
	whereOf(block).mark(name, Position{})
	if m.nested == nil {
		return m.setText(block, text, pkg)
	}
	field, label := block.FieldByIndex(m.index), ""
	if last := strings.LastIndexByte(rest, '.'); m.nested.label != nil {
		label, rest, deeper = rest[:max(last, 0)], rest[last+1:], last > 0
	}
	if !deeper {
		return fmt.Errorf("it is a block; write %s%s.%s=VALUE", name, map[bool]string{true: ".NAME"}[m.nested.label != nil], m.nested.members[0].name)
	}
	if m.typ.Kind() == reflect.Pointer {
		if field.IsNil() {
			field.Set(m.nested.new().Addr())
		}
		return m.nested.set(field.Elem(), rest, text, pkg)
	}
	i := m.nested.find(field, label)
	if m.nested.label == nil {
		i = field.Len() - 1
	}
	if i < 0 {
		i = field.Len()
		if field.Set(reflect.Append(field, m.nested.new())); m.nested.label != nil {
			field.Index(i).FieldByIndex(m.nested.label).SetString(label)
		}
	}
	return m.nested.set(field.Index(i), rest, text, pkg)
}
