// Library: tfjs 4.22.0
// Request: `tf.stridedSlice([1, 2, 3], [2], [0], [1])`
// Gives: the error "Negative size values should be exactly -1"
// Right: an empty tensor, as with a stride of 2
// Kind: refusal, edge
// Upstream: none found

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

assert.deepStrictEqual(tf.stridedSlice([1, 2, 3], [2], [0], [2]).shape, [0]);
assert.deepStrictEqual(tf.stridedSlice([1, 2, 3], [2], [0], [1]).shape, [0]);
