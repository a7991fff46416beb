// Package matching is what generated regexes call: the methods of regexp over a generated search,
// kernels that scan text, and the engines that search from tables. It changes with the generator.
package matching
