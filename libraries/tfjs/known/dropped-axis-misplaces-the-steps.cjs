// Library: tfjs 4.22.0
// Request: `tf.stridedSlice(t, [0, 0], [1, 4], [1, 2], 0, 0, 0, 0, 1)`
// Gives: [1, 2] for t[0, ::2] of [[1, 2, 3, 4], [5, 6, 7, 8]]; others throw, or give too few cells
// Right: [1, 3]
// Kind: silent, everyday
// Upstream: none found

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

const matrix = tf.tensor([1, 2, 3, 4, 5, 6, 7, 8], [2, 4]);
const shrinkAxisMask = 0b01;
const row = tf.stridedSlice(matrix, [0, 0], [1, 4], [1, 2], 0, 0, 0, 0, shrinkAxisMask);
assert.deepStrictEqual(row.arraySync(), [1, 3]);
