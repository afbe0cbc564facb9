package engine

import (
	"context"
	"slices"
	"testing"
)

func TestOnceWorksOnceInEachBuild(t *testing.T) {
	var once Once[int]
	runs := 0
	work := func(t *Task) (int, error) {
		runs++
		t.Log.Warnf("dropped", "no job shows this")
		if runs == 1 {
			return 0, ErrChanged
		}
		return runs, nil
	}
	var got []int
	for range 2 {
		build := New(Options{})
		for range 3 {
			outcome := build.Do(context.Background(), "job", "job", func(t *Task) error {
				value, err := once.Do(t, work)
				got = append(got, value)
				return err
			})
			if len(outcome.Messages) > 0 {
				t.Errorf("the messages are %v", outcome.Messages)
			}
		}
	}
	if want := []int{0, 2, 2, 3, 3, 3}; !slices.Equal(got, want) {
		t.Errorf("the jobs got %v, want %v", got, want)
	}
}
