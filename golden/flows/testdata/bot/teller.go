package bot

import (
	"math/big"
	"net/netip"
	"slices"
	"time"
)

// Payment is a record that a flow keeps.
type Payment struct {
	Payee string `json:"payee"`
	Cents int64
	Due   *time.Time
	Tags  []string
}

// reverse changes the list that it is given.
func reverse(list []int) bool {
	slices.Reverse(list)
	return true
}

func address(text string) (netip.Addr, error) { return netip.ParseAddr(text) }

func huge() *big.Int { return new(big.Int).Lsh(big.NewInt(1), 100) }

// preciseRate has more digits than 64 bits hold.
func preciseRate() *big.Float { return new(big.Float).SetPrec(200).SetRat(big.NewRat(1, 3)) }

// ClashVariables has a name that would otherwise be generated.
type ClashVariables struct{}
