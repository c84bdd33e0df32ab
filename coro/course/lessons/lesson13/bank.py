"""The account that lesson 13's tasks share."""

from dataclasses import dataclass


@dataclass
class Account:
    balance: int
