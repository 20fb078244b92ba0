package nn

import "github.com/tagbench/tagbench/internal/kernel"

// weights is the in-memory representation of a Parameter. The implementations are:
//
//	            row access      matrix product
//	trainable   float32Table    float32Matrix
//	loaded      bfloat16Table   bfloat16Matrix
//	quantised   int8Table       int8Matrix
type weights interface {
	// marshalBytes returns the serialised weights, which may share memory with the receiver.
	marshalBytes() []byte
}

// tableWeights is a representation that is read by row.
type tableWeights interface {
	weights
	// addRow adds the row with the given index to dst, whose length must be the column count.
	addRow(dst []float32, index int32)
}

// matrixWeights is a representation of the right operand W of a matrix product.
type matrixWeights interface {
	weights
	// multiplyInto computes out = x·W, or out += x·W if accumulate is set.
	multiplyInto(pool workerPool, out, x kernel.Matrix, accumulate bool)
}

// trainableWeights is a representation with float32 values and a gradient.
type trainableWeights interface {
	weights
	asFloat32() *float32Table
	// releaseTrainingState frees the buffers that inference does not read.
	releaseTrainingState()
}

// These conversions panic if the parameter's Kind or state does not support the access.

func (p *Parameter) asTable() tableWeights           { return p.weights.(tableWeights) }
func (p *Parameter) asMatrix() matrixWeights         { return p.weights.(matrixWeights) }
func (p *Parameter) asFloat32() *float32Table        { return p.weights.(trainableWeights).asFloat32() }
func (p *Parameter) asFloat32Matrix() *float32Matrix { return p.weights.(*float32Matrix) }
