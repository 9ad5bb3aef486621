"""The files of Liger Kernel whose kernels only move cells."""

from shipped_kernels import Package

package = Package(
    "liger_kernel",
    real=["liger_kernel.ops.utils"],
    given={"liger_kernel.utils": {"infer_device": lambda: "cpu"}},
)
embedding = package.load("liger_kernel.ops.experimental.embedding").LigerEmbeddingFunction.apply
attention = package.load("liger_kernel.ops.multi_token_attention")
