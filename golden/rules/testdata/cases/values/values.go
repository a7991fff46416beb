package values

import "errors"

type Account struct {
	Owner *Person
	Staff []*Person
	Notes map[string]string
}

type Person struct {
	Age  int
	Boss *Person
}

func (p *Person) Validate() error {
	if p.Age < 0 {
		return errors.New("not born yet")
	}
	return nil
}

func (p *Person) Deputy() *Person { return p.Boss }
