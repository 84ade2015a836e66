"""heat.py LIBRARY [SIZE [STEPS]]: a plate with a flickering heater, stepped by step.c."""
# mypy: disable-error-code="import-not-found"

import ctypes
import math
import sys

import looplift
import numpy as np

library = ctypes.CDLL(sys.argv[1])
n = int(sys.argv[2]) if len(sys.argv) > 2 else 4096
steps = int(sys.argv[3]) if len(sys.argv) > 3 else 4000
field = np.ctypeslib.ndpointer(np.float64, ndim=2, flags="C_CONTIGUOUS")
library.step.argtypes = [ctypes.c_int, field, field, field]
library.step.restype = None

rate = np.full((n, n), 0.2)
rate[: n // 2] = 0.1
u, v = np.zeros((n, n)), np.zeros((n, n))
middle = n // 2

with looplift.scope(library, rate, u, v) as arrays:
    for step in range(1, steps + 1):
        arrays.write(u[middle, middle - 2 : middle + 2])[:] = 100 + 10 * math.sin(step / 10)
        library.step(n, rate, u, v)
        u, v = v, u
        if step % max(steps // 5, 1) == 0:
            print(step, arrays.read(u[middle - 3 : middle + 3, middle]).tolist())

print("heat:", math.fsum(u.sum(axis=1)))
