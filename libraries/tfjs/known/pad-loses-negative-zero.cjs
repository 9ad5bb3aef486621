// Library: tfjs 4.22.0
// Request: `tf.pad([1], [[0, 1]], -0)`
// Gives: [1, 0]
// Right: [1, -0]
// Kind: bits, edge
// Upstream: none found

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

assert.deepStrictEqual(tf.pad([1], [[0, 1]], -0).arraySync(), [1, -0]);
