"""The built-in course: perceptrons, capacity, optimisation and support vector machines."""
