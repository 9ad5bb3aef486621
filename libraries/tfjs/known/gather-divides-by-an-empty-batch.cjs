// Library: tfjs 4.22.0
// Request: `tf.gather(tf.zeros([0, 1]), tf.zeros([0, 1], "int32"), 1, 1)`
// Gives: the error "The new shape (0,NaN) has NaN elements"
// Right: a shape of [0, 1]
// Kind: refusal, edge
// Upstream: none found

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

const noIndices = tf.zeros([0, 1], "int32");
const axis = 1;
const batchDims = 1;
assert.deepStrictEqual(tf.gather(tf.zeros([0, 1]), noIndices, axis, batchDims).shape, [0, 1]);
