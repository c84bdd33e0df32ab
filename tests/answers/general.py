"""Slips that `check` names in any exercise, and that no lesson's own answers make."""
