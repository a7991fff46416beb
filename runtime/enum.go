package rulegen

import (
	"slices"
	"strconv"
	"strings"
)

// OneOf returns text if it is one of values, which are those of a `type … in […]`. Otherwise it
// returns an error that lists them.
func OneOf[T ~string](text T, typeName string, values []T) (T, error) {
	if slices.Contains(values, text) {
		return text, nil
	}
	const shown = 12
	var quoted []string
	for _, value := range values[:min(len(values), shown)] {
		quoted = append(quoted, strconv.Quote(string(value)))
	}
	if len(values) > shown {
		quoted = append(quoted, "…")
	}
	return "", Cause(quoteBriefly(string(text)) + " is not a value of " + typeName + ", which has " + strings.Join(quoted, ", "))
}

// SetOneOf stores text in *place if [OneOf] accepts it, and otherwise returns the error.
func SetOneOf[T ~string](place *T, text []byte, typeName string, values []T) error {
	value, err := OneOf(T(text), typeName, values)
	if err == nil {
		*place = value
	}
	return err
}
