package tagger

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
)

// ErrCorrupt reports that stored bytes are not the output of an Encoder.
var ErrCorrupt = errors.New("corrupt or truncated data")

// Encoder builds the little-endian bytes of a model or a checkpoint.
// The zero value is ready for use.
type Encoder struct{ data []byte }

// Data returns the encoded bytes.
func (e *Encoder) Data() []byte { return e.data }

// Int writes n as a zigzag varint.
func (e *Encoder) Int(n int) { e.data = binary.AppendVarint(e.data, int64(n)) }

// Float64 writes the IEEE 754 bits of x.
func (e *Encoder) Float64(x float64) {
	e.data = binary.LittleEndian.AppendUint64(e.data, math.Float64bits(x))
}

// Bytes writes the length of b, then b.
func (e *Encoder) Bytes(b []byte) {
	e.Int(len(b))
	e.data = append(e.data, b...)
}

// Text writes the length of s, then s.
func (e *Encoder) Text(s string) { e.Bytes([]byte(s)) }

// Strings writes items so that they decode into one allocation.
func (e *Encoder) Strings(items []string) {
	e.Int(len(items))
	for _, item := range items {
		e.Int(len(item))
	}
	e.Text(strings.Join(items, ""))
}

// Varints writes the length of values, then each as a zigzag varint.
func (e *Encoder) Varints(values []int32) {
	e.Int(len(values))
	for _, value := range values {
		e.Int(int(value))
	}
}

// Float32s writes the length of values, then the IEEE 754 bits of each.
func (e *Encoder) Float32s(values []float32) {
	e.Int(len(values))
	data := slices.Grow(e.data, 4*len(values))
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(value))
	}
	e.data = data
}

func (e *Encoder) writeStringMap(m map[string]string) {
	keys := listSortedKeys(m)
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = m[key]
	}
	e.Strings(keys)
	e.Strings(values)
}

func listSortedKeys[V string | []string](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}

// Decoder reads the output of an Encoder, in the same order. After the first
// error every read returns a zero value, so Err need be checked only once.
type Decoder struct {
	data    []byte
	err     error
	catalog Catalog
}

// NewDecoder returns a decoder of data.
func NewDecoder(data []byte) *Decoder { return &Decoder{data: data} }

// Catalog returns the catalog that is loading the model, so that Trainer.Decode
// can restore nested models with it. It is nil for a checkpoint.
func (d *Decoder) Catalog() Catalog { return d.catalog }

// Len returns the number of unread bytes.
func (d *Decoder) Len() int { return len(d.data) }

// Err returns ErrCorrupt if any read or requirement has failed.
func (d *Decoder) Err() error { return d.err }

// Require records ErrCorrupt unless ok, and reports whether the decoder has no error.
func (d *Decoder) Require(ok bool) bool {
	if !ok {
		d.data = nil
		d.err = ErrCorrupt
	}
	return d.err == nil
}

// Int reads a zigzag varint.
func (d *Decoder) Int() int {
	n, size := binary.Varint(d.data)
	if !d.Require(size > 0) {
		return 0
	}
	d.data = d.data[size:]
	return int(n)
}

// readLength reads the length of a list whose items have at least itemSize bytes each.
// The list must fit in the unread data, so that corruption cannot cause a huge allocation.
func (d *Decoder) readLength(itemSize int) int {
	n := d.Int()
	if !d.Require(n >= 0 && n <= len(d.data)/itemSize) {
		return 0
	}
	return n
}

func (d *Decoder) readBytes(n int) []byte {
	prefix := d.data[:n:n]
	d.data = d.data[n:]
	return prefix
}

// Float64 reads an IEEE 754 double-precision value.
func (d *Decoder) Float64() float64 {
	if !d.Require(len(d.data) >= 8) {
		return 0
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(d.readBytes(8)))
}

// Bytes reads bytes, which share memory with the decoder's data.
func (d *Decoder) Bytes() []byte { return d.readBytes(d.readLength(1)) }

// Text reads a string.
func (d *Decoder) Text() string { return string(d.Bytes()) }

// Strings reads a list of strings.
func (d *Decoder) Strings() []string {
	lengths := d.Varints()
	joined := d.Text()
	items := make([]string, len(lengths))
	for i, length := range lengths {
		if !d.Require(length >= 0 && int(length) <= len(joined)) {
			return nil
		}
		items[i] = joined[:length]
		joined = joined[length:]
	}
	return items
}

// Varints reads a list of zigzag varints.
func (d *Decoder) Varints() []int32 {
	values := make([]int32, d.readLength(1))
	data := d.data
	offset := 0
	for i := range values {
		if offset < len(data) && data[offset] < 0x80 { // Fast path for a one-byte varint.
			values[i] = int32(data[offset]>>1) ^ -int32(data[offset]&1)
			offset++
			continue
		}
		value, size := binary.Varint(data[offset:])
		if !d.Require(size > 0) {
			return values
		}
		values[i] = int32(value)
		offset += size
	}
	d.data = data[offset:]
	return values
}

// Float32s reads a list of IEEE 754 single-precision values.
func (d *Decoder) Float32s() []float32 {
	values := make([]float32, d.readLength(4))
	data := d.readBytes(4 * len(values))
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return values
}

// readStringMap reads a map, which is nil if empty.
func (d *Decoder) readStringMap() map[string]string {
	keys := d.Strings()
	values := d.Strings()
	if !d.Require(len(keys) == len(values)) || len(keys) == 0 {
		return nil
	}
	m := make(map[string]string, len(keys))
	for i, key := range keys {
		m[key] = values[i]
	}
	return m
}
