package main

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for _, pieces := range []string{
		"It|'s|  | 1|234|567| HTTP|Servers|!\xff|\n",
		"'|sun|'| 12|,|345|\t|Привет| 世界| \n",
		"123|4|567|890|123|456|789|012",
	} {
		want := strings.Split(pieces, "|")
		if got := split(strings.Join(want, "")); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
