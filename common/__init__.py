"""Plain values and helpers that every layer may use."""
