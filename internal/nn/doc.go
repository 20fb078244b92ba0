// Package nn provides tensors, named parameters, layers and optimisers for
// neural networks on the CPU.
//
// A layer's constructor registers its weights in a [Parameters], which then
// either initialises them for training or loads them for inference. The
// layer's Forward method computes its output in a [Context]. There is no
// automatic differentiation: in training, Forward also records a hand-written
// backward step, and [Context.Backward] runs the steps in reverse order. One
// training step is
//
//	c.Reset(rng)
//	loss.Forward(c, layer.Forward(c, x), targets)
//	c.Backward()
//	err := optimiser.UpdateParameters(step, batchSize, threadCount)
//	parameters.Refresh(threadCount, true)
//
// Activations are matrices with one row per item. Variable-length sequences
// are concatenated without padding, and a [sparse.Ragged] stores their bounds.
// All results are bit-identical at any thread count.
//
// In equations, · is the matrix product, ⊙ the elementwise product, and σ the
// logistic function.
package nn
