// Writelists writes the rules of the benchmark, and their sheets: 100 and 100,000 random codes, and as many numbers.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
)

const rules = `const FewCodes []string from "codes100.csv"
const ManyCodes []string from "codes100000.csv"
const FewNumbers []int from "numbers100.csv"
const ManyNumbers []int from "numbers100000.csv"

rule InFewCodes(code string) bool = code in FewCodes
rule InManyCodes(code string) bool = code in ManyCodes
rule InFewNumbers(n int) bool = n in FewNumbers
rule InManyNumbers(n int) bool = n in ManyNumbers
`

func main() {
	files := map[string][]byte{"lookups.rules": []byte(rules)}
	r := rand.New(rand.NewPCG(5, 6))
	for _, size := range []int{100, 100_000} {
		codes, numbers := []byte("code\n"), []byte("number\n")
		for range size {
			codes = fmt.Appendf(codes, "C%08d\n", r.IntN(100_000_000))
			numbers = fmt.Appendln(numbers, r.IntN(1_000_000_000))
		}
		files[fmt.Sprint("codes", size, ".csv")], files[fmt.Sprint("numbers", size, ".csv")] = codes, numbers
	}
	for name, content := range files {
		if err := os.WriteFile(name, content, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}
