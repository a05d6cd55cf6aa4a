"""Beliefs and how evidence changes them."""
