"""Scores for pages, and the reasons behind them."""
