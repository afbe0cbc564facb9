//go:build wine

package cache

import _ "github.com/rigbuild/rigbuild/internal/testenv" // for its mend of os.RemoveAll
