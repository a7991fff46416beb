// Tokenizer cuts its input into the pieces from which a language model's tokens are made, and
// prints them quoted, a line of output for each line of input. Its pattern needs lookahead:
//
//	echo "It's   1234567 HTTPServers" | go run ./examples/tokenizer
package main

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	"fmt"
	"io"
	"log"
	"os"
	"strings"
)

func main() {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		fmt.Printf("%q\n", split(line))
	}
}

// split returns the pieces of text, which together hold every byte of it.
func split(text string) []string { return Piece.FindAllString(text, -1) }
