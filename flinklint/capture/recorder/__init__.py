"""The child process of `flinklint capture`. It gathers facts and interprets none.

It runs under the job's own Python, 3.8 or newer, which has PyFlink but not flinklint. So it
imports only the standard library, PyFlink and, relatively, its own modules.
"""
