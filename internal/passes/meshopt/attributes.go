package meshopt

import (
	"encoding/binary"
	"errors"
	"math/bits"
)

const (
	attributesHeader = 0xa0 // plus the version
	maxStride        = 256
	groupSize        = 16
	maxBlock         = 256 // elements
)

// groupWidths gives the bits of a delta for each of the four modes of a group.
type groupWidths [4]int

var (
	version0Widths = groupWidths{0, 2, 4, 8}
	version1Widths = [2]groupWidths{{0, 1, 2, 4}, {1, 2, 4, 8}} // by control mode
	// minTail is the size to which each version pads its tail.
	minTail = [2]int{32, 24}
)

// The control modes of version 1 that have no groups.
const (
	controlZero    = 2
	controlLiteral = 3
)

// The modes of a channel, which is four bytes of an element.
const (
	byteDeltas = iota
	shortDeltas
	xorDeltas
)

func blockSize(stride int) int { return min(8192/stride&^(groupSize-1), maxBlock) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func decodeAttributes(data []byte, count, stride int) ([]byte, error) {
	if len(data) == 0 || data[0]&^1 != attributesHeader {
		return nil, errHeader
	}
	version := int(data[0] & 1)
	controlSize := version * stride / 4
	bodyEnd := len(data) - max(stride+controlSize, minTail[version])
	block := blockSize(stride)
	if bodyEnd < 1+ceilDiv(count, block)*stride/4 {
		return nil, errLength
	}
	body := data[1:bodyEnd]
	previous := data[len(data)-stride-controlSize:][:stride]
	var channelModes [maxStride / 4]byte
	copy(channelModes[:], data[len(data)-controlSize:])

	out := make([]byte, count*stride)
	var deltas [4][maxBlock]byte
	for start := 0; start < count; start += block {
		n := min(block, count-start)
		elements := out[start*stride:][:n*stride]
		if len(body) < controlSize {
			return nil, errLength
		}
		controls := body[:controlSize]
		body = body[controlSize:]
		for channel := range stride / 4 {
			for i := range deltas {
				var err error
				if version == 0 {
					body, err = decodeGroups(&deltas[i], body, n, &version0Widths)
				} else {
					body, err = decodeControlled(&deltas[i], body, n, controls[channel]>>(2*i)&3)
				}
				if err != nil {
					return nil, err
				}
			}
			first := le.Uint32(previous[4*channel:])
			if err := addDeltas(elements[4*channel:], stride, &deltas, n, first, channelModes[channel]); err != nil {
				return nil, err
			}
		}
		previous = elements[(n-1)*stride:]
	}
	if len(body) > 0 {
		return nil, errLength
	}
	return out, nil
}

// decodeControlled reads n deltas of version 1, and returns the rest of data.
func decodeControlled(deltas *[maxBlock]byte, data []byte, n int, control byte) ([]byte, error) {
	switch control {
	case controlZero:
		clear(deltas[:n])
		return data, nil
	case controlLiteral:
		if len(data) < n {
			return nil, errLength
		}
		copy(deltas[:], data[:n])
		return data[n:], nil
	}
	return decodeGroups(deltas, data, n, &version1Widths[control])
}

// decodeGroups reads n deltas that are packed in groups, and returns the rest of data.
func decodeGroups(deltas *[maxBlock]byte, data []byte, n int, widths *groupWidths) ([]byte, error) {
	groups := ceilDiv(n, groupSize)
	pos := ceilDiv(groups, 4)
	if len(data) < pos {
		return nil, errLength
	}
	for g := range groups {
		group := deltas[g*groupSize:][:groupSize]
		width := widths[data[g/4]>>(g%4*2)&3]
		packed := data[pos:]
		pos += width * groupSize / 8
		if pos > len(data) {
			return nil, errLength
		}
		switch width {
		case 0:
			clear(group)
			continue
		case 8:
			copy(group, packed)
			continue
		}
		sentinel := byte(1<<width - 1)
		for i := range group {
			group[i] = packed[i*width/8] >> shiftOf(i, width) & sentinel
			if group[i] != sentinel {
				continue
			}
			if pos == len(data) {
				return nil, errLength
			}
			group[i] = data[pos]
			pos++
		}
	}
	return data[pos:], nil
}

// shiftOf returns where a group's i-th delta lies in its byte. Only single bits start from the lowest.
func shiftOf(i, width int) int {
	if width == 1 {
		return i & 7
	}
	return 8 - width - i*width&7
}

// addDeltas restores one channel of n elements. value is the channel of the element before them.
func addDeltas(out []byte, stride int, deltas *[4][maxBlock]byte, n int, value uint32, mode byte) error {
	if mode > shortDeltas && mode&15 != xorDeltas {
		return errors.New("it has an unknown kind of delta")
	}
	const lowBits, highBits = 0x01010101, 0x80808080
	for i := range n {
		delta := uint32(deltas[0][i]) | uint32(deltas[1][i])<<8 | uint32(deltas[2][i])<<16 | uint32(deltas[3][i])<<24
		switch mode {
		case byteDeltas: // four bytes at once, with no carry between them
			delta = delta>>1&^highBits ^ (delta&lowBits)*0xff
			value = (value&^highBits + delta&^highBits) ^ (value^delta)&highBits
		case shortDeltas:
			low := uint16(value) + unzigzag(uint16(delta))
			high := uint16(value>>16) + unzigzag(uint16(delta>>16))
			value = uint32(low) | uint32(high)<<16
		default:
			value ^= bits.RotateLeft32(delta, -int(mode>>4))
		}
		le.PutUint32(out[i*stride:], value)
	}
	return nil
}

// EncodeAttributes compresses elements of stride bytes, without loss. The stride is a multiple of 4, up to 256.
func EncodeAttributes(data []byte, stride int) []byte {
	count := len(data) / stride
	block := blockSize(stride)
	out := append(make([]byte, 0, len(data)/2+maxStride), attributesHeader)
	baseline := make([]byte, stride)
	copy(baseline, data)
	previous := baseline
	for start := 0; start < count; start += block {
		n := min(block, count-start)
		elements := data[start*stride:][:n*stride]
		var deltas [maxBlock]byte
		for offset, last := range previous {
			for i := range n {
				value := elements[i*stride+offset]
				deltas[i] = zigzag(value - last)
				last = value
			}
			out = appendGroups(out, deltas[:ceilDiv(n, groupSize)*groupSize])
		}
		previous = elements[(n-1)*stride:]
	}
	out = append(out, make([]byte, max(minTail[0]-stride, 0))...)
	return append(out, baseline...)
}

func appendGroups(out, deltas []byte) []byte {
	groups := len(deltas) / groupSize
	header := len(out)
	out = append(out, make([]byte, ceilDiv(groups, 4))...)
	for g := range groups {
		group := deltas[g*groupSize:][:groupSize]
		mode := smallestMode(group)
		out[header+g/4] |= byte(mode << (g % 4 * 2))
		out = appendGroup(out, group, version0Widths[mode])
	}
	return out
}

// smallestMode returns the index in version0Widths that packs a group into the fewest bytes.
func smallestMode(group []byte) int {
	if le.Uint64(group)|le.Uint64(group[8:]) == 0 {
		return 0
	}
	twoBitSize, fourBitSize := groupSize/4, groupSize/2
	for _, delta := range group {
		if delta >= 3 {
			twoBitSize++
		}
		if delta >= 15 {
			fourBitSize++
		}
	}
	switch min(twoBitSize, fourBitSize, groupSize) {
	case groupSize:
		return 3
	case twoBitSize:
		return 1
	}
	return 2
}

// appendGroup takes the widths of version 0.
func appendGroup(out, group []byte, width int) []byte {
	switch width {
	case 0:
		return out
	case 8:
		return append(out, group...)
	}
	sentinel := uint32(1)<<width - 1
	var packed uint64
	var escaped [groupSize]byte
	escapes := 0
	for _, delta := range group {
		packed = packed<<width | uint64(min(uint32(delta), sentinel))
		escaped[escapes] = delta
		if uint32(delta) >= sentinel {
			escapes++
		}
	}
	if width == 2 {
		out = binary.BigEndian.AppendUint32(out, uint32(packed))
	} else {
		out = binary.BigEndian.AppendUint64(out, packed)
	}
	return append(out, escaped[:escapes]...)
}
