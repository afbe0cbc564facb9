package export

import (
	"slices"
	"testing"

	"github.com/rigbuild/rigbuild/internal/passes/edit"
	"github.com/rigbuild/rigbuild/passes/model"
)

func TestOnlyNamedTakesAreListed(t *testing.T) {
	source := new(sourceFile)
	for _, name := range []string{"walk", "idle", "run", "blink", "die"} {
		source.Available = append(source.Available, edit.Available{ClipName: model.ClipName{Name: name, OnlyMorphs: name == "blink"}})
	}
	source.ByName = orderByName(source.Available)
	for _, test := range []struct {
		clips, loop []string
		blocks      []ClipBlock
		want        []int // nil for all
	}{
		{clips: []string{"die", "walk", "die"}, want: []int{0, 4}},
		{clips: []string{"run"}, loop: []string{"idle"}, want: []int{1, 2}},
		{clips: []string{"jog"}, blocks: []ClipBlock{{Name: "run", Rename: "jog"}}, want: []int{2}},
		{clips: []string{"fall"}, blocks: []ClipBlock{{Name: "fall", From: "die"}}, want: []int{4}},
		{clips: []string{"r*"}, want: []int{2}},
		{clips: []string{"*e"}, want: []int{1, 4}},
		{clips: []string{"[rw]*", "d?[a-e]"}, want: []int{0, 2, 4}},
		{clips: []string{`\r*\n`}, want: []int{2}},
		{clips: []string{"run"}, loop: []string{"i*"}, want: []int{1, 2}},
		{clips: []string{"run"}, loop: []string{"*e"}, want: []int{2, 4}},
		{clips: []string{"run", "x*"}},
		{clips: []string{"run"}, loop: []string{"x*"}},
		{clips: []string{"b*"}},
		{clips: []string{"run", "wlak"}},
		{clips: []string{"run"}, blocks: []ClipBlock{{Name: "wlak"}}},
		{clips: []string{"blink"}},
	} {
		var settings Settings
		settings.Clips = &test.clips
		settings.Loop = test.loop
		settings.ClipBlocks = test.blocks
		got, _ := settings.namedAmong(takeList{source.Available, source.ByName})
		if !slices.Equal(got, test.want) {
			t.Errorf("%+v gives the takes %v", test, got)
		}
	}
}
