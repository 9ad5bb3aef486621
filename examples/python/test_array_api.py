import numpy

import tensorlaws


class Mine(tensorlaws.ArrayApi):
    xp = numpy


test_laws = tensorlaws.suite(Mine, cases=30, max_cells=2000)
