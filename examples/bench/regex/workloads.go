package main

import (
	"iter"

	"github.com/rulegen/rulegen/examples/bench/regex/corpus"
)

// generated is the part of a generated regex that is measured.
type generated interface {
	String() string
	MatchString(s string) bool
	Spans(s string) iter.Seq2[int, int]
	AppendGroups(dst []int, s string) []int
}

// A task says what every engine must count in a workload: matches, matching lines, or the bytes in
// groups.
type task int

const (
	countMatches  task = iota // in one long text
	countLines                // that match
	sumGroupBytes             // over the first match in each line
)

type workload struct {
	name  string
	regex generated
	task  task
	// pieces holds the one long text, or the lines.
	pieces []string
}

func (w workload) isLong() bool { return w.task == countMatches }

// workloads makes the inputs: long texts of about textBytes, and lists of lines.
func workloads(textBytes, lines int) []workload {
	english := []string{corpus.English(textBytes)}
	multiByte := []string{corpus.RussianAndChinese(textBytes)}
	log := []string{corpus.Log(textBytes)}
	return []workload{
		{"phrase", phrase, countMatches, english},
		{"phrase, any case", phraseAnyCase, countMatches, english},
		{"country names", countries, countMatches, english},
		{"every word", words, countMatches, english},
		{"words in -ly", adverbs, countMatches, english},
		{"two words nearby", nearby, countMatches, english},
		{"five words and ?", questionEnding, countMatches, english},
		{"vowel at a distance", vowelAtDistance, countMatches, english},
		{"Russian phrase", russianPhrase, countMatches, multiByte},
		{"Russian words, any case", russianAnyCase, countMatches, multiByte},
		{"capitalized Russian words", capitalized, countMatches, multiByte},
		{"runs of Han", hanRuns, countMatches, multiByte},
		{"log message", message, countMatches, log},
		{"log severity", severity, countMatches, log},
		{"e-mail addresses", emails, countMatches, log},
		{"IPv4 addresses", addresses, countMatches, log},
		{"trace IDs", traceIDs, countMatches, log},
		{"quoted strings", quoted, countMatches, log},
		{"whole lines", slowLines, countMatches, log},

		{"valid slug", slug, countLines, corpus.Slugs(lines)},
		{"valid phone number", phone, countLines, corpus.Phones(lines)},
		{"crawler's user agent", crawler, countLines, corpus.UserAgents(lines)},
		{"SQL in a comment", injection, countLines, corpus.Comments(lines)},
		{"parts of a timestamp", timestamp, sumGroupBytes, corpus.Timestamps(lines)},
		{"parts of a URL", link, sumGroupBytes, corpus.URLs(lines)},
		{"parts of a version", version, sumGroupBytes, corpus.Versions(lines)},
		{"parts of a path", filePath, sumGroupBytes, corpus.Paths(lines)},
		{"parts of a log line", logLine, sumGroupBytes, corpus.LogLines(lines)},
		{"access log, some lines damaged", accessLine, sumGroupBytes, corpus.AccessLines(lines)},
	}
}
