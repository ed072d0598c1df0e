import numpy as np
from scipy.optimize import approx_fprime
from scipy.sparse import csr_array

from corefine.train.backpropagation import backpropagate, dropout


def test_the_slopes_are_those_of_finite_differences():
    random = np.random.default_rng(0)
    dense, sparse = random.normal(size=(9, 3)), csr_array(np.eye(9, 4))
    kept, target = dropout((9, 5), 0.3, random), random.normal(size=(9, 2))
    arrays = [random.normal(size=shape) for shape in [(3, 5), (4, 5), (5,), (5, 2), (2,)]]
    of_dense, of_sparse, bias, output, constant = arrays

    def loss(values, array):
        before, array.flat = array.copy(), values
        hidden = np.maximum(dense @ of_dense + sparse @ of_sparse + bias, 0) * kept
        error = hidden @ output + constant - target
        array[:] = before
        return (error**2).sum() / 2

    blocks = [(dense, of_dense), (sparse, of_sparse)]
    of_blocks, *others = backpropagate(blocks, bias, output, lambda scores: scores + constant - target, kept)
    for array, slope in zip(arrays, [*of_blocks, *others], strict=True):
        np.testing.assert_allclose(
            slope.ravel(), approx_fprime(array.flatten(), loss, 1e-7, array), atol=1e-3
        )
