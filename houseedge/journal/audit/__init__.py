"""Checks a log against the rules in its header, with arithmetic of its own.

It restates the payouts, the endings and the random stream on purpose: a fault in the agents
must not be repeated here. import-linter keeps their code out.
"""
