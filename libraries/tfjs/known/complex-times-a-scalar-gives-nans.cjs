// Library: tfjs 4.22.0
// Request: `tf.mul(tf.complex([1, 2], [3, 4]), tf.complex(1, 0))`
// Gives: [1+3i, NaN+NaNi]
// Right: [1+3i, 2+4i]
// Kind: silent, everyday
// Upstream: reported, https://github.com/tensorflow/tfjs/issues/5345

const assert = require("node:assert");
const tf = require("@tensorflow/tfjs-core");
require("@tensorflow/tfjs-backend-cpu");

const product = tf.mul(tf.complex([1, 2], [3, 4]), tf.complex(1, 0));
assert.deepStrictEqual([...product.dataSync()], [1, 3, 2, 4]);
