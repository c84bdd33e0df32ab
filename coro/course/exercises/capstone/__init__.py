"""The capstone of lesson 16: a crawler, in four stages."""
