"""The algorithms of the lectures, on NumPy. A name is imported on first use, so none pays for another."""

from importlib import import_module
from typing import Any

_EXPORTS = {
    "convnet": ("ALEXNET", "Layer", "layer_shapes", "output_side"),
    "counting": ("count_separable", "cover_count", "in_general_position"),
    "descent": ("descent_iterates", "gradient_descent", "momentum", "momentum_iterates", "path"),
    "errors": ("InputError", "NotSeparableError", "SolverError"),
    "hard_margin": ("kkt_residual", "support_vectors", "svm"),
    "kernels": ("gaussian_kernel", "kernel_scores", "linear_kernel", "polynomial_kernel"),
    "losses": (
        "binary_cross_entropy",
        "cross_entropy",
        "hinge_losses",
        "multiclass_hinge_losses",
        "sigmoid",
        "softmax",
        "squared_error",
    ),
    "perceptrons": ("averaged_perceptron", "perceptron", "perceptron_updates", "perceptron_visits"),
    "programs": (
        "kernel_svm",
        "multiclass_svm",
        "separability_program",
        "soft_margin_primal",
        "soft_margin_svm",
        "svm_dual",
        "svm_primal",
    ),
    "second_order": (
        "conjugate_gradient",
        "conjugate_gradient_iterates",
        "diagonal_newton",
        "line_search",
        "newton",
        "newton_iterates",
        "steepest_descent_iterates",
    ),
    "separation": (
        "Obstruction",
        "Separator",
        "is_separable",
        "margin",
        "separability",
        "separable_labellings",
    ),
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'numeric' has no attribute {name!r}")
    return getattr(import_module(f"numeric.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
