package network

import "bytes"

// checkSize refuses a text with too many weights or layers before any of them takes memory.
// It leaves every other fault to the parser, which can place it.
func checkSize(text []byte) error {
	if bytes.Count(text, []byte(",")) < MaxWeights && bytes.Count(text, []byte("{")) <= MaxDepth+2 {
		return nil
	}
	s := newScanner(text)
	s.skipUnknown = true
	var weights int
	var excess error
	_ = s.object([]string{"layers"}, nil, func(string) error {
		return s.list("", func(layer int) error {
			if layer > MaxDepth {
				excess = errTooDeep
				return excess
			}
			return s.object([]string{"weights"}, nil, func(string) error {
				if weights += entriesOfList(s.ahead(), MaxWeights-weights); weights > MaxWeights {
					excess = errTooManyWeights
					return excess
				}
				return s.decoder.SkipValue()
			})
		})
	})
	return excess
}

// entriesOfList counts the entries of the nested JSON list that starts the text, and stops
// once there are more than most. It does not validate, which is what makes it quick.
func entriesOfList(text []byte, most int) int {
	entries, depth, quoted := 1, 0, false
	for i := 0; i < len(text) && entries <= most; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',':
			entries++
		case c == '[':
			depth++
		case c == ']':
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return entries
}
