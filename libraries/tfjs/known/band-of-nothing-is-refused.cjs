// Library: tfjs 4.22.0
// Request: `tf.linalg.bandPart(tf.zeros([0, 2, 2]), -1, 0)`
// Gives: the error "Pass at least one tensor to tf.stack"
// Right: a shape of [0, 2, 2]
// Kind: refusal, edge
// Upstream: none found

// An empty tensor takes the path of any other. So one of [0, 0] is refused by a reshape, and one of
// [0, 2147483647] fills the memory with a range of that length. The worker skips such a shape.

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

assert.deepStrictEqual(tf.linalg.bandPart(tf.zeros([0, 2, 2]), -1, 0).shape, [0, 2, 2]);
