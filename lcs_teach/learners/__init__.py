"""UCS, XCS, BXCS and tabular Q-learning, on one compiled engine."""
