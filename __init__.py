"""Cutline: judge a classifier and choose its threshold."""
