// Library: tfjs 4.22.0
// Request: `tf.reshape(t, [3, 2]); tf.transpose(t)`
// Gives: a shape of [2, 3] for a complex `t` of [2, 3], whose parts the reshape has altered
// Right: a shape of [3, 2]
// Kind: silent, everyday
// Upstream: none found

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

const input = tf.zeros([2, 3], "complex64");
tf.reshape(input, [3, 2]);
assert.deepStrictEqual(tf.transpose(input).shape, [3, 2]);
assert.deepStrictEqual(tf.real(input).shape, [2, 3]);
