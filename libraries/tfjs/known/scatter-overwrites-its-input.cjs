// Library: tfjs 4.22.0
// Request: `tf.tensorScatterUpdate(t, [[0]], [9])`
// Gives: a `t` of [1, 2] becomes [9, 2] too
// Right: `t` stays [1, 2], as tensors are immutable
// Kind: silent, everyday
// Upstream: none found

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

const input = tf.tensor([1, 2]);
tf.tensorScatterUpdate(input, [[0]], [9]);
assert.deepStrictEqual(input.arraySync(), [1, 2]);
