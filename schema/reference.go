package schema

import (
	"fmt"
	"reflect"
	"strings"
)

// Reference describes block types in Markdown. Where a type embeds a struct that an earlier one has
// described, it refers to that one.
func Reference(types []BlockType) string {
	r := reference{described: map[reflect.Type]string{}}
	for _, t := range types {
		fmt.Fprintf(&r, "\n## `%s`\n\n%s\n", t.Name, t.Help)
		r.table(t.Name, shapeOf(t.Struct))
	}
	return r.String()
}

type reference struct {
	strings.Builder
	described map[reflect.Type]string
}

func (r *reference) table(name string, s *shape) {
	var nested []member
	var rows strings.Builder
	borrowed := map[string]bool{}
	for _, m := range s.members {
		if len(m.index) > 1 {
			owner := s.typ.Field(m.index[0]).Type
			if r.described[owner] == "" {
				r.described[owner] = name
			}
			if other := r.described[owner]; other != name {
				if !borrowed[other] {
					fmt.Fprintf(r, "\nIt also takes what [`%s`](#%s) does.\n", other, other)
				}
				borrowed[other] = true
				continue
			}
		}
		if m.nested != nil {
			nested = append(nested, m)
			continue
		}
		fmt.Fprintf(&rows, "| `%s` | %s | %s | %s |\n", m.name, m.kind(), m.shownDefault(), m.tag.Get("help"))
	}
	if rows.Len() > 0 {
		r.WriteString("\n| Attribute | Type | Default | Meaning |\n|---|---|---|---|\n" + rows.String())
	}
	for _, m := range nested {
		header := m.name
		if m.nested.label != nil {
			header += ` "NAME"`
		}
		fmt.Fprintf(r, "\n### `%s` in `%s`\n\n%s\n", header, name, m.tag.Get("help"))
		r.table(m.name, m.nested)
	}
}

func (m *member) kind() string {
	if list, ok := m.tag.Lookup("oneof"); ok {
		return "`\"" + strings.ReplaceAll(list, "|", "\"`, `\"") + "\"`"
	}
	if hi, ok := m.tag.Lookup("max"); ok {
		return fmt.Sprintf("%s, %s to %s", describe(m.typ), m.tag.Get("min"), hi)
	}
	return describe(m.typ)
}

func (m *member) shownDefault() string {
	text, ok := m.tag.Lookup("default")
	switch {
	case m.required:
		return "required"
	case ok && isText(m.typ):
		return "`\"" + text + "\"`"
	case ok:
		return "`" + text + "`"
	case m.typ.Kind() == reflect.Bool:
		return "`false`"
	}
	return m.tag.Get("shown")
}
