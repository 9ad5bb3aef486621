// Library: tfjs 4.22.0
// Request: `tf.broadcastTo([1], [0])`
// Gives: a shape of [1]
// Right: a shape of [0]
// Kind: silent, edge
// Upstream: none found

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

assert.deepStrictEqual(tf.broadcastTo([1], [0]).shape, [0]);
