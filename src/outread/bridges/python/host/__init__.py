"""The program of a process that hosts a Python bot, which may run in another interpreter.

A Kaggle agent needs only the standard library of Python 3.7. So these modules import each other
relatively, and only `classes` and `rpscontest` may import the rest of Outread or use newer syntax.
"""
