// Library: tfjs 4.22.0
// Request: `tf.slice(tf.gatherND([1], tf.zeros([0, 1], "int32")), 0, 0)`
// Gives: the TypeError "vals.subarray is not a function", as the gather holds a plain array
// Right: an empty tensor
// Kind: refusal, edge
// Upstream: none found

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

const gathered = tf.gatherND([1], tf.zeros([0, 1], "int32"));
assert.deepStrictEqual(tf.slice(gathered, 0, 0).shape, [0]);
assert.deepStrictEqual(gathered.dataSync(), new Float32Array(0));
