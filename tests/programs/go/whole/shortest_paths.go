// Dijkstra's algorithm with a binary heap.

package main

import "fmt"

type item struct{ node, cost int }

type heap []item

func (h *heap) push(x item) {
	*h = append(*h, x)
	for s, i := *h, len(*h)-1; i > 0 && s[i].cost < s[(i-1)/2].cost; i = (i - 1) / 2 {
		s[i], s[(i-1)/2] = s[(i-1)/2], s[i]
	}
}

func (h *heap) pop() item {
	s := *h
	top := s[0]
	s[0], s = s[len(s)-1], s[:len(s)-1]
	for i, c := 0, 1; c < len(s); i, c = c, 2*c+1 {
		if c+1 < len(s) && s[c+1].cost < s[c].cost {
			c++
		}
		if s[i].cost <= s[c].cost {
			break
		}
		s[i], s[c] = s[c], s[i]
	}
	*h = s
	return top
}

func main() {
	best, h := map[int]int{}, heap{{1, 0}}
	for len(h) > 0 {
		at := h.pop()
		if _, seen := best[at.node]; seen {
			continue
		}
		best[at.node] = at.cost
		for k := 2; k < 5; k++ {
			h.push(item{(at.node*k + 1) % 13, at.cost + k})
		}
	}
	fmt.Println(best)
}
