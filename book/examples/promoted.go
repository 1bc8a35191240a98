package main

type engine struct{ speed int }

func (e *engine) faster() { e.speed++ }

type car struct {
	name string
	engine
}

func drive(c *car) any {
	c.faster()
	return c.speed
}

func main() {}
