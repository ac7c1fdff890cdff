package onnx

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/minwidth/minwidth/network/onnx/internal/onnxpb"
)

type dataType = onnxpb.TensorProto_DataType

// encoding returns the bytes that an element takes, or 0 if its type is not supported, and the
// number that its bits stand for.
func encoding(kind dataType) (int, func(bits uint64) float64) {
	switch kind {
	case onnxpb.TensorProto_FLOAT:
		return 4, func(b uint64) float64 { return float64(math.Float32frombits(uint32(b))) }
	case onnxpb.TensorProto_DOUBLE:
		return 8, math.Float64frombits
	case onnxpb.TensorProto_FLOAT16:
		return 2, fromFloat16
	case onnxpb.TensorProto_BFLOAT16:
		return 2, func(b uint64) float64 { return float64(math.Float32frombits(uint32(b) << 16)) }
	case onnxpb.TensorProto_INT64:
		return 8, func(b uint64) float64 { return fromInt64(int64(b)) }
	case onnxpb.TensorProto_INT32:
		return 4, func(b uint64) float64 { return float64(int32(b)) }
	case onnxpb.TensorProto_INT8:
		return 1, func(b uint64) float64 { return float64(int8(b)) }
	case onnxpb.TensorProto_UINT8, onnxpb.TensorProto_BOOL:
		return 1, func(b uint64) float64 { return float64(uint8(b)) }
	}
	return 0, nil
}

// fromInt64 gives an infinity, which arithmetic refuses, for a number that a float64 may not hold.
func fromInt64(n int64) float64 {
	if -1<<53 <= n && n <= 1<<53 {
		return float64(n)
	}
	return math.Copysign(math.Inf(1), float64(n))
}

// checkRange returns a whole number, if a type that is no float holds it.
func checkRange(whole float64, kind dataType) float64 {
	if _, decode := encoding(kind); !(math.Abs(whole) < 1<<53) || decode(uint64(int64(whole))) != whole {
		refuse("the number %v is beyond the type %s; export the model again", whole, kind)
	}
	return whole
}

func fromFloat16(bits uint64) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15&1), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return sign * math.Inf(1)
	}
	return math.NaN()
}

// tensor decodes a raw, typed or external tensor.
func (r *reader) tensor(t *onnxpb.TensorProto) (v value, err error) {
	v.kind = dataType(t.GetDataType())
	bytes, decode := encoding(v.kind)
	if bytes == 0 {
		return v, fmt.Errorf("the type %s is not supported; export the model in float32", v.kind)
	}
	if v.shape, err = newShape(t.GetDims()); err != nil {
		return v, err
	}
	size, raw := v.shape.size(), t.GetRawData()
	r.spend(size)
	if t.GetDataLocation() == onnxpb.TensorProto_EXTERNAL {
		if raw, err = r.external(t, size*bytes); err != nil {
			return v, err
		}
	}
	switch {
	case len(raw) > 0:
		if len(raw) != size*bytes {
			return v, errShortTensor
		}
		v.data = make([]float64, size)
		for i := range v.data {
			v.data[i] = decode(littleEndian(raw[i*bytes:], bytes))
		}
	case v.kind == onnxpb.TensorProto_FLOAT:
		v.data = converted[float64](t.GetFloatData())
	case v.kind == onnxpb.TensorProto_DOUBLE:
		v.data = t.GetDoubleData()
	case v.kind == onnxpb.TensorProto_INT64:
		v.data = mapped(t.GetInt64Data(), fromInt64)
	default:
		v.data = mapped(t.GetInt32Data(), func(n int32) float64 { return decode(uint64(n)) })
	}
	if len(v.data) != size {
		return v, errShortTensor
	}
	return v, nil
}

// littleEndian reads a word of 1, 2, 4 or 8 bytes.
func littleEndian(raw []byte, bytes int) uint64 {
	switch bytes {
	case 8:
		return binary.LittleEndian.Uint64(raw)
	case 4:
		return uint64(binary.LittleEndian.Uint32(raw))
	case 2:
		return uint64(binary.LittleEndian.Uint16(raw))
	}
	return uint64(raw[0])
}

var errShortTensor = errors.New("its data do not match its shape; export the model again")

func vector[T numeric](kind dataType, list []T) value {
	return value{shape: shape{len(list)}, kind: kind, data: converted[float64](list)}
}
