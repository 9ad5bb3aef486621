// Library: tfjs 4.22.0
// Request: `tf.slice(tf.concat([empty, empty]), 0, 0)`
// Gives: the TypeError "vals.subarray is not a function", as the concat holds a plain array
// Right: an empty tensor
// Kind: refusal, edge
// Upstream: none found

// An empty `gatherND` makes its result in the same way.

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

const empty = tf.zeros([0]);
const joined = tf.concat([empty, empty]);
assert.deepStrictEqual(tf.slice(joined, 0, 0).shape, [0]);
assert.deepStrictEqual(joined.dataSync(), new Float32Array(0));
