//go:build !pcre2

package main

var cgoEngines []engine
