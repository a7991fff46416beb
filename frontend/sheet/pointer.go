package sheet

import (
	"bytes"
	"errors"
)

// PointerLength is how many of a file's first bytes [CheckNotPointer] needs.
const PointerLength = 64

// CheckNotPointer refuses the small file that Git LFS or git-annex leaves in place of one that was
// not downloaded. The error is worded to follow the file's name.
func CheckNotPointer(start []byte) error {
	switch {
	case bytes.HasPrefix(start, []byte("version https://git-lfs.github.com/spec/")):
		return errors.New("is a Git LFS pointer, and not the file itself; install Git LFS and run: git lfs pull")
	case bytes.HasPrefix(start, []byte("/annex/objects/")):
		return errors.New("is a git-annex pointer, and not the file itself; run: git annex get")
	}
	return nil
}
