// A program starts somewhere.

package main

func start() {}
