package builtin

import (
	"math"

	"github.com/rigbuild/rigbuild/diag"
	"github.com/rigbuild/rigbuild/passes/model"
)

// trial exports with an allowed error. It reports the error reached, and whether the format can hold the result.
type trial func(maxError model.Length) (reached float64, fits bool, err error)

// unmet explains a max_error that cannot be met, with the smallest value found that can.
func unmet(wanted model.Length, size float64, cause string, try trial) error {
	// Each value is tried just as it would be read from the message.
	works := func(value float64) (model.Length, bool, error) {
		var l model.Length
		if err := l.UnmarshalText([]byte(model.Length{Value: value, Share: wanted.Share}.String())); err != nil {
			return l, false, err
		}
		reached, fits, err := try(l)
		return l, fits && reached <= l.Metres(size), err
	}
	fault := diag.Errorf("max_error cannot be met", "max_error = %q cannot be met: %s", wanted.String(), cause)
	low, high := wanted.Value, model.Length{}
	for value, growth := 2*low, 2.0; !high.IsSet(); value, growth = value*growth, min(2*growth, 16) {
		l, ok, err := works(value)
		switch {
		case err != nil:
			return err
		case ok:
			high = l
		case l.Metres(size) > size:
			return fault.Fixf("no value would work; spread the clips over several targets that share a skeleton_lock")
		default:
			low = l.Value
		}
	}
	for high.Value > 1.03*low {
		l, ok, err := works(math.Sqrt(low * high.Value))
		if err != nil {
			return err
		}
		if ok {
			high = l
		} else {
			low = l.Value
		}
	}
	return fault.Fixf("the smallest value that works is %q", high.String())
}
