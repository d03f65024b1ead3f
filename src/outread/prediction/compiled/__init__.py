"""The forecaster again, as Numba kernels. Read the module of the same name one folder up first.

The plain version sets everything up and is the reference: a test holds these kernels to it.
"""
