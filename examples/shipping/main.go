// Shipping prices parcels by the two sheets of tariff.xlsx, and says which row gave the rate:
//
//	cd examples/shipping
//	go run . < parcels.jsonl
//
// Edit the workbook, run go generate, and try again.
package main

//go:generate go run github.com/rulegen/rulegen/cmd/rulegen -runtime github.com/rulegen/rulegen/runtime

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
)

func main() {
	if err := run(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(in io.Reader, out io.Writer) error {
	for parcels := json.NewDecoder(in); parcels.More(); {
		var parcel Parcel
		if err := parcels.Decode(&parcel); err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "%d g to %s: %s\n", parcel.Grams, parcel.Country, offer(parcel)); err != nil {
			return err
		}
	}
	return nil
}

func offer(parcel Parcel) string {
	quote, rows, err := ExplainRate(parcel)
	if err != nil {
		return err.Error()
	}
	price, err := Price(parcel)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s by %s (%s, %s:%d)", price.Fixed(2), quote.Carrier, rows[0].Rule, rows[0].File, rows[0].Line)
}
