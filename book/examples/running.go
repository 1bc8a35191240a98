package main

import "time"

func main() {
	running, stopped := true, make(chan bool)
	go func() {
		for running {
		}
		stopped <- true
	}()
	go func() {
		for {
			running = false
		}
	}()
	select {
	case <-stopped:
		println("stopped")
	case <-time.After(100 * time.Millisecond):
		println("still running")
	}
}
