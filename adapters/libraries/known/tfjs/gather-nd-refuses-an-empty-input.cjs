// Library: tfjs 4.22.0
// Request: `tf.gatherND(tf.zeros([0]), tf.zeros([0, 1], "int32"))`
// Gives: the error "Requested more than 0 entries", though none is
// Right: a shape of [0]
// Kind: refusal, edge
// Upstream: none found

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

const noCoordinates = tf.zeros([0, 1], "int32");
assert.deepStrictEqual(tf.gatherND(tf.zeros([0]), noCoordinates).shape, [0]);
