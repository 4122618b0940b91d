"""Find the small edit that makes a failing step provable.

An edit changes the text of the formula, which is then read again. So it also mends a clash of shapes, and
what is offered is exactly what was proved.
"""
