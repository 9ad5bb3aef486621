"""Kernel checks on a mock of a GPU. To PyTorch it is a CPU, but we treat "cpu:0" as a device.

Its memory is mapped only as it is touched, it may be small, and a fault on it is sticky.
"""

import ctypes
import os

import numpy as np
import pytest
import torch

import tensorlaws

MEMORY = int(os.environ.get("DEVICE_MEMORY", 1 << 28))
faults = []


@pytest.fixture(autouse=True)
def mock(monkeypatch):
    def zeros(count, dtype=None, device=None):
        if count > MEMORY:
            raise torch.OutOfMemoryError
        with open("arenas", "a") as log:
            print(count, file=log)
        return torch.from_numpy(np.zeros(count, np.uint8))

    def synchronize(device):
        if faults:
            raise RuntimeError("an illegal memory access was encountered")

    monkeypatch.setattr(torch, "zeros", zeros)
    monkeypatch.setattr(torch.cpu, "synchronize", synchronize)


def element(x, offset):
    return x.as_strided([1], [1], x.storage_offset() + offset)


def check_put(k, then, **keywords):
    n, m, dim = k.extents("n m dim")
    with open("shapes", "a") as log:
        print(n, m, dim, file=log)
    table = k.inout("table", [n, dim], pool=True, **keywords)
    rows = k.indices("rows", [m], into=table, distinct=True, dtypes=["i64"], far=False)
    x = k.input("x", [m, dim], far=False)

    def put(table, rows, x):
        table[rows] = x
        then(table, rows, x)

    k.call(put, table, rows, x)
    table.model[rows.model] = x.model


@tensorlaws.kernel(arrays="torch", dtypes=["bf16", "f32", "u8"], cases=320)
def test_sound(k):
    check_put(k, lambda *_: None)


@pytest.mark.parametrize("distance", [0, 50_000])
@tensorlaws.kernel(arrays="torch", cases=20)
def test_overruns(k, distance):
    check_put(k, lambda table, *_: element(table, table.numel() + distance).fill_(1), dense_from=0)


@tensorlaws.kernel(arrays="torch", dtypes=["u8"], cases=30)
def test_wraps(k):
    def wrap(table, rows, x):
        if table.numel() > 2**31:
            element(table, -(2**31) + 5).fill_(1)

    check_put(k, wrap, dense_from=0)


@tensorlaws.kernel(arrays="torch", cases=150)
def test_spoils_the_device(k):
    def fault(table, rows, x):
        if x.stride(1) > 1 and x.shape[1] > 1:
            faults.append(1)
        if rows.data_ptr() % 16:
            table[rows[0]] = 0

    check_put(k, fault)


@tensorlaws.kernel(arrays="torch", cases=5)
def test_leaves_its_result_unwritten(k):
    x = k.input("x", [k.extent("n")])
    k.expect(k.call(torch.empty_like, x), np.zeros_like(x.model))


@tensorlaws.kernel(arrays="torch", cases=5)
def test_overruns_its_result(k):
    def clone(x):
        out = torch.empty_like(x).copy_(x)
        ctypes.memset(out.data_ptr() + out.nbytes, 0, 4)
        return out

    x = k.input("x", [k.extent("n")])
    k.expect(k.call(clone, x), x.model)
