# Library: blosc2 4.18.0
# Request: `concat([a])[0] = 9`
# Gives: a is changed too, and so with stack
# Right: a is as it was: the result is documented as a new array
# Kind: silent, everyday
# Upstream: none found

import blosc2

for join in (blosc2.concat, blosc2.stack):
    a = blosc2.zeros(1)
    join([a])[...] = 9
    assert a[0] == 0
