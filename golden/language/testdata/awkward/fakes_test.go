package awkward

import "math"

var notANumber = math.NaN()

type fakeNamer struct{}

func (fakeNamer) Name() string { return "fake" }
